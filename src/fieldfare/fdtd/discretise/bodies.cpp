#include "fieldfare/fdtd/discretise/bodies.hpp"

#include <cmath>
#include <format>
#include <map>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/conductors.hpp"
#include "fieldfare/fdtd/discretise/foils.hpp"
#include "fieldfare/fdtd/discretise/wires.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/periodic.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Moves pairs of faces onto lines. Our models may miss a line by a little, since the grid merges near lines.
/// Other tools do not snap, so there we rescue only what is flat and would be lost to seven-digit coordinates.
struct Snapper {
  /// Shares of a cell. Ours stays short of the quarter at which materials are sampled.
  static constexpr double our_tolerance = 0.2;
  static constexpr double rounding_tolerance = 1e-3;

  const YeeGrid& grid;
  bool strict = true;

  void operator()(Box& box) const {
    for (int axis = 0; axis < 3; ++axis) snap_faces(axis, box.from[axis], box.to[axis]);
  }

  void operator()(Cylinder& cylinder) const {
    for (int axis = 0; axis < 3; ++axis) {
      const int p = next_axis(axis);
      const int q = next_axis(axis, 2);
      if (cylinder.from[p] != cylinder.to[p] || cylinder.from[q] != cylinder.to[q]) continue;
      if (cylinder.from[axis] == cylinder.to[axis]) return;
      snap_faces(axis, cylinder.from[axis], cylinder.to[axis]);
      // A disc that lost its length would lose its axis too, so it keeps a length below the slack.
      if (cylinder.from[axis] == cylinder.to[axis]) cylinder.to[axis] += grid.slack() / 2;
    }
  }

  /// Only sides along an axis move, and not those that are short parts of a curve.
  void operator()(Polygon& polygon) const {
    double top = polygon.at + polygon.height;
    snap_faces(polygon.normal, polygon.at, top);
    polygon.height = top - polygon.at;
    const std::vector<Vec2> drawn = polygon.points;
    const auto corner = [&](std::size_t number) -> const Vec2& { return drawn[number % drawn.size()]; };
    const auto keeps = [&](std::size_t side, int part) {
      return std::abs(corner(side)[part] - corner(side + 1)[part]) <= grid.slack();
    };
    for (std::size_t side = 0; side < drawn.size() && strict; ++side) {
      for (int part = 0; part < 2; ++part) {
        if (!keeps(side, part) || keeps(side, 1 - part)) continue;
        const YeeAxis& along = grid[next_axis(polygon.normal, 2 - part)];
        const double length = std::abs(corner(side)[1 - part] - corner(side + 1)[1 - part]);
        const auto is_slanted = [&](std::size_t other) { return !keeps(other, 0) && !keeps(other, 1); };
        if (length < along.cell(along.cell_of(corner(side)[1 - part])) && is_slanted(side + 1) &&
            is_slanted(side + drawn.size() - 1))
          continue;
        polygon.points[side][part] = polygon.points[(side + 1) % drawn.size()][part] =
            grid[next_axis(polygon.normal, part + 1)].snapped(drawn[side][part], our_tolerance);
      }
    }
  }

  void operator()(Composite& composite) const {
    if (!is_identity(composite.map)) return;
    for (Geometry& part : composite.parts) std::visit(*this, part);
    for (Geometry& hole : composite.holes) std::visit(*this, hole);
  }

  template <class Curved>
  void operator()(Curved&) const {}

  void snap_faces(int axis, double& one, double& other) const {
    if (!strict && std::abs(one - other) > grid.slack()) return;
    for (double* face : {&one, &other}) *face = grid[axis].snapped(*face, strict ? our_tolerance : rounding_tolerance);
  }
};

Box flattened(Box box, double slack) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.to[axis] - box.from[axis] <= slack) box.to[axis] = box.from[axis];
  }
  return box;
}

/// Whether snapping has squeezed the body flat along an axis on which it had a thickness.
bool is_squeezed(const Body& body, const Box& drawn) {
  return std::ranges::any_of(std::array{0, 1, 2},
                             [&](int axis) { return body.is_flat(axis) && drawn.from[axis] < drawn.to[axis]; });
}

/// Tells of a sheet or wire that had to move by more than a trifle to reach a line.
void report_move(const Model& model, const YeeGrid& grid, const Body& body, const Box& drawn,
                 std::vector<Warning>& warnings) {
  constexpr double trifle = 0.02;  // Of a cell.
  for (int axis = 0; axis < 3; ++axis) {
    const double line = body.bounds.from[axis];
    const double distance = std::max(drawn.from[axis] - line, line - drawn.to[axis]);
    if (!body.is_flat(axis) || distance <= trifle * grid[axis].cell(grid[axis].cell_of(drawn.from[axis]))) continue;
    warnings.push_back(
        {"conductor-moved",
         std::format("{}{} was moved to the grid line {} = {}. Add a line where it is drawn if that matters.",
                     body.shape->origin.prefix(), describe_item(model, "conductor", body.shape->name, drawn),
                     axis_names[axis], describe_length(model, line))});
  }
}

/// Tells of a `subtract` that takes nothing away.
void report_idle_holes(std::span<const Solid> solids, std::vector<Warning>& warnings) {
  const auto is_cut = [](const Solid& solid) {
    return std::ranges::any_of(solid.holes, [&](const Geometry& hole) {
      const Box box = bounds(hole);
      return std::ranges::none_of(std::array{0, 1, 2}, [&](int axis) {
        return box.from[axis] == box.to[axis] && solid.bounds.from[axis] < solid.bounds.to[axis];
      });
    });
  };
  for (auto first = solids.begin(); first != solids.end();) {
    const Shape* shape = first->shape;
    const auto last = std::find_if(first, solids.end(), [&](const Solid& solid) { return solid.shape != shape; });
    if (!shape->subtract.empty() && std::none_of(first, last, is_cut)) {
      warnings.push_back({"subtract-idle", shape->origin.prefix() +
                                               "`subtract` takes nothing away: those shapes miss this one, or are flat "
                                               "where it is thick. Move them, or give them a height."});
    }
    first = last;
  }
}

class SceneMaker {
 public:
  SceneMaker(const Model& model, const YeeGrid& grid, std::vector<Warning>& warnings)
      : model_(model), grid_(grid), warnings_(warnings), strict_(model.time_domain.conventions.strict_conductors) {}

  Scene make() && {
    scene_.bodies.push_back(make_body(nullptr, model_.domain.background, grid_.domain()));
    scene_.bodies[0].drawn = grid_.domain();
    const std::vector<Solid> solids = place_in_cell(model_, grid_.domain());
    report_idle_holes(solids, warnings_);
    for (const Solid& solid : solids) add(solid);
    return std::move(scene_);
  }

 private:
  Body make_body(const Shape* shape, const std::string& material_name, Geometry geometry) {
    Body body{shape, std::move(geometry)};
    body.bounds = flattened(bounds(body.geometry), grid_.slack());
    body.material = &model_.materials.at(material_name);
    body.metal = acts_by_surface(model_, grid_, *body.material, shape, body.bounds);
    body.substance = body.metal ? scene_.substances.add({}) : substance_of(*body.material);
    return body;
  }

  std::uint32_t substance_of(const Material& material) {
    const auto [entry, is_new] = substances_.try_emplace(&material);
    if (is_new) {
      const Material causal = causal_material(model_, material);
      entry->second = scene_.substances.add(
          {causal.permittivity, causal.conductivity, causal.permeability, causal.magnetic_conductivity});
    }
    return entry->second;
  }

  void add(const Solid& solid) {
    Body body =
        make_body(solid.shape, solid.shape->material, snap(solid.carved(), grid_, model_.time_domain.conventions));
    body.drawn = flattened(solid.bounds, grid_.slack());
    if (body.metal && strict_) {
      body.thin_wire = is_thin_wire(solid.geometry, grid_);
      body.geometry = body.thin_wire ? solid.carved() : snap_foil(std::move(body.geometry), grid_);
      body.bounds = flattened(bounds(body.geometry), grid_.slack());
    }
    if (body.metal) report_move(model_, grid_, body, body.drawn, warnings_);
    // A film that became a sheet would cut the metal that it lies on.
    if (!body.metal && is_squeezed(body, body.drawn)) {
      warnings_.push_back(lost_shape(model_, body));
    } else {
      scene_.bodies.push_back(std::move(body));
    }
  }

  const Model& model_;
  const YeeGrid& grid_;
  std::vector<Warning>& warnings_;
  bool strict_;
  Scene scene_;
  std::map<const Material*, std::uint32_t> substances_;
};

}  // namespace

Geometry snap(Geometry geometry, const YeeGrid& grid, const Conventions& conventions) {
  std::visit(Snapper{grid, conventions.strict_conductors}, geometry);
  return geometry;
}

Scene make_scene(const Model& model, const YeeGrid& grid, std::vector<Warning>& warnings) {
  return SceneMaker(model, grid, warnings).make();
}

bool is_curved(const Geometry& geometry) {
  const auto has_slanted_side = [](const Polygon& polygon) {
    const auto is_slanted = [](const Vec2& a, const Vec2& b) { return a[0] != b[0] && a[1] != b[1]; };
    return is_slanted(polygon.points.front(), polygon.points.back()) ||
           std::ranges::adjacent_find(polygon.points, is_slanted) != polygon.points.end();
  };
  const auto has_curved_part = [](const Composite& composite) {
    return !is_identity(composite.map) || std::ranges::any_of(composite.parts, is_curved) ||
           std::ranges::any_of(composite.holes, is_curved);
  };
  return std::visit(
      Overloaded{[](const Box&) { return false; }, has_slanted_side, has_curved_part, [](const auto&) { return true; }},
      geometry);
}

Vec2 cell_range(const YeeGrid& grid, const Box& box) {
  Vec2 range{HUGE_VAL, 0};
  for (int axis = 0; axis < 3; ++axis) {
    const int last = grid[axis].cell_of(box.to[axis]);
    for (int i = std::min(grid[axis].cell_of(box.from[axis] + 2 * grid.slack()), last); i <= last; ++i) {
      range = {std::min(range[0], grid[axis].cell(i)), std::max(range[1], grid[axis].cell(i))};
    }
  }
  return range;
}

Warning lost_shape(const Model& model, const Body& body) {
  return {"shape-lost",
          std::format("{}{} has no effect: it is too thin for the grid, or outside it. Put grid lines on its faces.",
                      body.shape->origin.prefix(), describe_item(model, "shape", body.shape->name, body.drawn))};
}

std::string describe_item(const Model& model, std::string_view kind, const std::string& name, const Box& box) {
  return std::format("the {}{} at {}", kind, name.empty() ? "" : std::format(" \"{}\"", name),
                     box.from == box.to ? describe_point(model, box.from) : describe_box(model, box));
}

std::string outside_grid(const Model& model, const YeeGrid& grid, const std::string& item) {
  return std::format("{} is outside the grid, which spans {}.\nMove it inside, or enlarge the domain.", item,
                     describe_box(model, grid.domain()));
}

}  // namespace fieldfare::fdtd
