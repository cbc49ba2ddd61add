#include "fieldfare/io/gmsh/scene.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/recognise.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::io::gmsh {
namespace {

using namespace vectors;

int flat_axes(const Box& box) { return static_cast<int>(std::ranges::count(box.to - box.from, 0.0)); }

void refuse_unless_meshable(const Geometry& geometry, const Origin& origin) {
  // OpenCASCADE takes minutes beyond this.
  constexpr std::size_t most_triangles = 20'000;
  const auto refuse_if = [&](bool fault, const char* message) {
    if (fault) throw InputError(origin, message);
  };
  constexpr const char* no_thickness = "finite elements cannot see a line or a point.\nGive it a width or a radius.";
  constexpr const char* foreign = "this kind of body cannot be meshed with tetrahedra.\nImport it as STEP or STL.";
  std::visit(
      Overloaded{[&](const Box& box) { refuse_if(flat_axes(box) > 1, no_thickness); },
                 [&](const Wire& wire) { refuse_if(wire.radius == 0, no_thickness); },
                 [&](const Revolution&) { refuse_if(true, foreign); }, [&](const Region&) { refuse_if(true, foreign); },
                 [&](const Polyhedron& body) {
                   refuse_if(!body.is_step && body.surface->mesh().triangles.size() > most_triangles,
                             "each triangle becomes a face of the mesh, and there are more than 20,000.\n"
                             "Import the part as STEP, or export it more coarsely.");
                 },
                 [&](const Composite& composite) {
                   for (const Geometry& part : composite.parts) refuse_unless_meshable(part, origin);
                   for (const Geometry& hole : composite.holes) refuse_unless_meshable(hole, origin);
                 },
                 [](const auto&) {}},
      geometry);
}

void prepare_import(Scene& scene, const Workshop& workshop, Polyhedron& import, const Origin& origin) {
  if (import.is_step) {
    StepBody body = load_step(workshop, static_cast<int>(scene.step_bodies.size()), import, origin);
    import.surface = body.surface;
    scene.step_bodies.emplace(import.surface.get(), std::move(body));
  } else if (import.plain != nullptr) {
    // What stands in for metal on a grid, such as a round wire for a square rod, is not its true shape.
    Composite plain{recognise(*import.surface, false)};
    import.plain = plain.parts.empty() ? nullptr : std::make_shared<const Composite>(std::move(plain));
  }
}

Role role_of(const Scene& scene, const std::string& material, const Geometry& geometry) {
  if (material.empty()) return Role::tool;
  if (is_sheet(geometry)) return Role::sheet;
  const bool hollow = scene.is_electrostatic() ? is_metal(scene.model.materials.at(material)) : material == "vacuum";
  return hollow ? Role::hollow : Role::filled;
}

void place_bodies(Scene& scene) {
  constexpr std::size_t most_bodies = 5000;
  // Only shapes with a material are placed, so tools borrow one.
  std::vector<Shape> all = scene.shapes;
  for (Shape& shape : all) shape.material = "vacuum";
  const std::vector<Solid> solids = place_shapes(all);
  for (const Solid& solid : solids) {
    const Shape& shape = scene.shapes[solid.shape - all.data()];
    if (scene.bodies.size() == most_bodies) {
      throw InputError(shape.origin,
                       std::format("the shapes make {} bodies, and Gmsh would take too long to join more than {}.\n"
                                   "Model fewer copies, or give a mesh as mesh.file.",
                                   solids.size(), most_bodies));
    }
    const Body& body =
        scene.bodies.emplace_back(&shape, role_of(scene, shape.material, solid.geometry), solid.carved(), solid.bounds);
    refuse_unless_meshable(body.geometry, shape.origin);
  }
}

/// Open walls are padded; if there is none, all are. So far out, their condition is true to about 0.1%.
Box padded_domain(const Model& model, Box box) {
  const auto is_open = [](const Wall& wall) { return wall.kind == WallKind::open || wall.kind == WallKind::mur; };
  const bool closed = std::ranges::none_of(model.domain.walls | std::views::join, is_open);
  const double padding = model.domain.padding.value_or(closed ? 0 : 4 * length(box.to - box.from));
  for (const PointMonitor& monitor : model.monitors) box = hull(box, {monitor.at, monitor.at});
  for (int axis = 0; axis < 3; ++axis) {
    if (closed || is_open(model.domain.walls[axis][0])) box.from[axis] -= padding;
    if (closed || is_open(model.domain.walls[axis][1])) box.to[axis] += padding;
    if (box.to[axis] > box.from[axis]) continue;
    throw InputError(model.domain.origin,
                     std::format("the domain has no extent along {}, since there is no padding at a "
                                 "wall that is not open.\nGive domain.box.",
                                 axis_names[axis]));
  }
  return box;
}

void add_domain(Scene& scene) {
  const Model& model = scene.model;
  const bool has_background = scene.is_electrostatic() || model.domain.background != "vacuum";
  std::optional<Box> contents;
  for (const Body& body : scene.bodies) {
    if (body.role == Role::filled || (has_background && body.role != Role::tool))
      contents = hull(contents.value_or(body.bounds), body.bounds);
  }
  if (has_background && (model.domain.box || contents)) {
    scene.domain = model.domain.box ? *model.domain.box : padded_domain(model, *contents);
    scene.background = {.name = "background",
                        .material = model.domain.background,
                        .geometry = *scene.domain,
                        .origin = model.domain.origin};
    scene.bodies.insert(
        scene.bodies.begin(),
        {&scene.background, role_of(scene, model.domain.background, *scene.domain), *scene.domain, *scene.domain});
  }
  if (!std::ranges::contains(scene.bodies, Role::filled, &Body::role))
    throw InputError(model.study.origin,
                     "there is no volume to solve in.\nAdd a shape that has a thickness and a material.");
  scene.bounds = scene.domain ? *scene.domain : *contents;
}

/// People draw a box a little larger than what it should take. Its sides move in onto those of a body that are so near,
/// or the mesh would get slivers.
Box snapped(const Scene& scene, Box box) {
  box = clipped(box, scene.bounds);
  const double margin =
      std::max(2e-3 * std::ranges::max(box.to - box.from),
               2e-4 * std::ranges::max(scene.bounds.to - scene.bounds.from) / (scene.domain ? 100 : 1));
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> sides;
    for (const Body& body : scene.bodies) sides.append_range(std::array{body.bounds.from[axis], body.bounds.to[axis]});
    std::erase_if(sides,
                  [&](double at) { return at < box.from[axis] - scene.slack || at > box.to[axis] + scene.slack; });
    if (sides.empty()) continue;
    const auto [low, high] = std::ranges::minmax(sides);
    if (low - box.from[axis] <= margin) box.from[axis] = low;
    if (box.to[axis] - high <= margin) box.to[axis] = high;
  }
  return box;
}

void add_imprint(Scene& scene, const Box& given, bool takes_cells) {
  if (!overlap(grown(given, scene.slack), scene.bounds)) return;
  const Box box = snapped(scene, given);
  if (flat_axes(box) > 0) return scene.imprints.push_back(box);
  for (int axis = 0; axis < 3; ++axis) {
    for (const double at : {box.from[axis], box.to[axis]}) {
      Box side = box;
      side.from[axis] = side.to[axis] = at;
      const bool cuts_faces = std::ranges::any_of(scene.bodies, [&](const Body& body) {
        return scene.is_background(body) ? !encloses(grown(body.bounds, -scene.slack), side)
                                         : overlap(body.bounds, side);
      });
      const bool is_inside = at > scene.bounds.from[axis] && at < scene.bounds.to[axis];
      if (is_inside && (takes_cells || cuts_faces)) scene.imprints.push_back(side);
    }
  }
}

}  // namespace

bool is_sheet(const Geometry& geometry) {
  return std::visit(
      Overloaded{[](const Box& box) { return flat_axes(box) > 0; },
                 [](const Polygon& polygon) { return polygon.height == 0; },
                 [](const Composite& composite) { return !composite.parts.empty() && is_sheet(composite.parts[0]); },
                 [](const auto&) { return false; }},
      geometry);
}

Scene::Scene(const Model& model, const Workshop& workshop) : model(model), shapes(model.shapes) {
  for (int place = 0; Shape& shape : shapes) {
    ++place;
    if (shape.name.empty()) shape.name = shape.origin.key.empty() ? std::format("shapes[{}]", place) : shape.origin.key;
    if (auto* import = std::get_if<Polyhedron>(&shape.geometry)) prepare_import(*this, workshop, *import, shape.origin);
  }
  place_bodies(*this);
  add_domain(*this);
  scale = std::pow(10.0, 3 - std::ceil(std::log10(length(bounds.to - bounds.from))));
  slack = 1e-6 / scale;
  const auto imprint = [&](const Selection& selection, bool takes_cells) {
    for (const Place& place : selection) {
      if (place.box) add_imprint(*this, *place.box, takes_cells);
    }
  };
  for (const Boundary& boundary : model.boundaries) imprint(boundary.on, false);
  for (const HeatSource& source : model.heat_sources) imprint(source.on, true);
}

const Body* Scene::owner(const Vec3& point) const {
  if (!encloses(bounds, {point, point})) return nullptr;
  for (const Body& body : bodies | std::views::reverse) {
    const bool is_volume = body.role == Role::filled || body.role == Role::hollow;
    if (is_volume && encloses(body.bounds, {point, point}) && holds(body.geometry, point, 1e-3 * slack)) return &body;
  }
  return nullptr;
}

}  // namespace fieldfare::io::gmsh
