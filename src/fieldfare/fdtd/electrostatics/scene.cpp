#include "fieldfare/fdtd/electrostatics/scene.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "fieldfare/fdtd/electrostatics/wiring.hpp"
#include "fieldfare/fdtd/grid/domain.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd::statics {
namespace {

/// Of the contents' longest side. An open wall there misses about 1% of a dipole's energy, and less of the rest.
constexpr double default_padding = 0.75;

Box side_of(Box box, int axis, int side) {
  box.from[axis] = box.to[axis] = side == 0 ? box.from[axis] : box.to[axis];
  return box;
}

std::string side_name(const std::string& body, int axis, int side) {
  return std::format("{}.{}{}", body, axis_names[axis], side == 0 ? "min" : "max");
}

class SceneBuilder {
 public:
  explicit SceneBuilder(const Model& model) : model_(model) {
    for (const Boundary& boundary : model.boundaries) {
      if (boundary.kind == BoundaryKind::terminal) scene_.terminals.push_back(boundary.name);
    }
    place_walls();
    // Far beyond the walls, which may still move.
    const Box everywhere = grown(scene_.domain, std::ranges::max(sides(scene_.domain)));
    add({"background", model.domain.origin, everywhere, everywhere}, model.domain.background);
    for (const Solid& solid : place_shapes(model.shapes)) add(solid);
    shapes_end_ = scene_.bodies.size();
    for (int terminal = 0; const Boundary& boundary : model.boundaries) {
      const int conductor = boundary.kind == BoundaryKind::terminal ? terminal++ : scene_.ground();
      for (const Place& place : boundary.on) bind(boundary, place, conductor);
    }
    add_walls();
  }

  Scene take() { return std::move(scene_); }

 private:
  void place_walls() {
    Model padded = model_;
    Domain& domain = padded.domain;
    const Box contents = bounds_of_contents(model_);
    scene_.padding_is_free = !domain.box && !domain.padding && !is_closed(domain);
    if (scene_.padding_is_free) domain.padding = default_padding * std::ranges::max(sides(contents));
    scene_.domain = choose_domain(padded);
    scene_.contents = model_.shapes.empty() ? scene_.domain : clipped(contents, scene_.domain);
    scene_.rounding = 1e-10 * std::ranges::max(sides(hull(scene_.domain, {})));
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {0, 1}) {
        scene_.walls[axis][side] = domain.walls[axis][side].kind;
        wall_conductors_[axis][side] = scene_.ground();
      }
    }
  }

  void add(const Solid& solid) {
    if (!overlap(grown(solid.bounds, scene_.rounding), scene_.domain)) return;
    const Shape& shape = *solid.shape;
    add({shape.name.empty() ? shape.origin.key : shape.name, shape.origin, solid.carved(), solid.bounds},
        shape.material);
    double width = width_of(solid.bounds);
    if (const auto* wire = std::get_if<Wire>(&solid.geometry)) width = std::min(width, 2 * wire->radius);
    if (const auto* rod = std::get_if<Cylinder>(&solid.geometry)) width = std::min(width, 2 * rod->radius);
    if (const auto* path = std::get_if<Path>(&shape.geometry)) width = std::min(width, path->width);
    if (scene_.bodies.back().is_metal) scene_.bodies.back().width = width;
  }

  void add(Body body, const std::string& material_name) {
    const Material& material = model_.materials.at(material_name);
    body.is_metal = is_metal(material);
    body.permittivity = static_permittivity(material);
    if (!body.is_metal) {
      body.region = static_cast<int>(std::ranges::find(scene_.regions, body.name) - scene_.regions.begin());
      if (body.region == std::ssize(scene_.regions)) scene_.regions.push_back(body.name);
    }
    scene_.bodies.push_back(std::move(body));
  }

  void add_sheet(const std::string& name, const Origin& origin, const Box& box, int conductor) {
    scene_.bodies.push_back({name, origin, box, box, true, {}, 0, conductor, width_of(box)});
  }

  /// The middle one of the sides. Those that reach across the domain have no ends to resolve.
  [[nodiscard]] double width_of(const Box& bounds) const {
    Vec3 extents = sides(clipped(bounds, scene_.domain));
    for (int axis = 0; axis < 3; ++axis) {
      if (extents[axis] >= sides(scene_.domain)[axis] - scene_.rounding) extents[axis] = infinite;
    }
    std::ranges::sort(extents);
    return extents[1];
  }

  void bind(const Boundary& boundary, const Place& place, int conductor) {
    if (bind_wall(boundary, place, conductor)) return;
    if (boundary.kind != BoundaryKind::pmc &&
        (bind_metal(place, conductor) || bind_face(boundary.name, place, conductor))) {
      return;
    }
    throw InputError(place.origin,
                     "the method \"grid\" puts a terminal or ground on a metal shape, a side of a box, a flat box or a "
                     "wall, and pmc only on a wall. This is none of these.\nDraw the conductor as a shape of \"pec\", "
                     "or use the method \"fem\".");
  }

  bool bind_wall(const Boundary& boundary, const Place& place, int conductor) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {0, 1}) {
        if (place.name != side_name("domain", axis, side)) continue;
        scene_.walls[axis][side] = boundary.kind == BoundaryKind::pmc ? WallKind::pmc : WallKind::pec;
        wall_conductors_[axis][side] = conductor;
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool selects(const Place& place, const Body& body) const {
    if (place.box) return encloses(grown(*place.box, scene_.rounding), body.bounds);
    return place.name == body.name || place.name.substr(0, place.name.rfind('.')) == body.name;
  }

  bool bind_metal(const Place& place, int conductor) {
    bool found = false;
    for (Body& body : scene_.bodies | std::views::take(shapes_end_)) {
      if (!body.is_metal || !selects(place, body)) continue;
      if (body.conductor != Body::unwired && body.conductor != conductor)
        refuse_short(model_, scene_, conductor, body.conductor, body.bounds.from);
      body.conductor = conductor;
      found = true;
    }
    // A flat box is a conductor all over, whatever lies in it.
    return found && !(place.box && is_flat(*place.box));
  }

  bool bind_face(const std::string& name, const Place& place, int conductor) {
    const std::size_t before = scene_.bodies.size();
    if (place.box && is_flat(*place.box)) add_sheet(name, place.origin, *place.box, conductor);
    for (const Solid& solid : place.box ? std::vector<Solid>{} : place_shapes(model_.shapes)) {
      if (!place.name.starts_with(solid.shape->name + ".")) continue;
      const bool is_one_box = std::holds_alternative<Box>(solid.geometry) && solid.holes.empty();
      if (!is_one_box || scene_.bodies.size() > before) return false;
      for (int axis = 0; axis < 3; ++axis) {
        for (const int side : {0, 1}) {
          if (place.name == side_name(solid.shape->name, axis, side))
            add_sheet(name, place.origin, side_of(solid.bounds, axis, side), conductor);
        }
      }
    }
    return scene_.bodies.size() > before;
  }

  static bool is_flat(const Box& box) { return std::ranges::min(sides(box)) == 0; }

  /// A conducting wall is one more sheet. Where a terminal lies on it they are shorted.
  void add_walls() {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {0, 1}) {
        if (scene_.walls[axis][side] != WallKind::pec) continue;
        Box wall = scene_.bodies.front().bounds;
        wall.from[axis] = wall.to[axis] = side_of(scene_.domain, axis, side).from[axis];
        add_sheet(side_name("domain", axis, side), model_.domain.origin, wall, wall_conductors_[axis][side]);
        scene_.bodies.back().width.reset();
      }
    }
  }

  const Model& model_;
  Scene scene_;
  std::size_t shapes_end_ = 0;
  std::array<std::array<int, 2>, 3> wall_conductors_{};
};

void check_field_has_an_end(const Model& model, const Scene& scene) {
  if (scene.terminals.size() > 1 || std::ranges::contains(scene.walls | std::views::join, WallKind::open) ||
      std::ranges::contains(scene.bodies, scene.ground(), &Body::conductor)) {
    return;
  }
  throw InputError(model.study.origin,
                   std::format("the terminal \"{}\" has nothing for its field to end on.\nAdd a ground, another "
                               "terminal, or an open wall.",
                               scene.terminals[0]));
}

}  // namespace

Scene make_scene(const Model& model) {
  Scene scene = SceneBuilder(model).take();
  wire_conductors(model, scene);
  check_field_has_an_end(model, scene);
  return scene;
}

}  // namespace fieldfare::fdtd::statics
