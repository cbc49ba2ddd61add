#include "fieldfare/fdtd/discretise/bodies.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <set>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/solids.hpp"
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

  void operator()(Composite& composite) const {
    if (!is_identity(composite.map)) return;
    for (Geometry& part : composite.parts) std::visit(*this, part);
    for (Geometry& hole : composite.holes) std::visit(*this, hole);
  }

  template <class Curved>
  void operator()(Curved&) const {}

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

  /// Only sides along an axis move, so curves keep their form.
  void operator()(Polygon& polygon) const {
    double top = polygon.at + polygon.height;
    snap_faces(polygon.normal, polygon.at, top);
    polygon.height = top - polygon.at;
    const std::vector<Vec2> drawn = polygon.points;
    for (std::size_t corner = 0; corner < drawn.size() && strict; ++corner) {
      const std::size_t next = (corner + 1) % drawn.size();
      for (int side = 0; side < 2; ++side) {
        if (std::abs(drawn[corner][side] - drawn[next][side]) > grid.slack()) continue;
        polygon.points[corner][side] = polygon.points[next][side] =
            grid[next_axis(polygon.normal, side + 1)].snapped(drawn[corner][side], our_tolerance);
      }
    }
  }

  void snap_faces(int axis, double& one, double& other) const {
    if (!strict && std::abs(one - other) > grid.slack()) return;
    for (double* face : {&one, &other}) *face = grid[axis].snapped(*face, strict ? our_tolerance : rounding_tolerance);
  }
};

double centre_frequency(const Model& model) {
  const std::vector<double>& band = model.study.frequencies;
  return band.empty() ? 0 : (band.front() + band.back()) / 2;
}

Substance substance_of(const Model& model, const Material& material) {
  if (material.perfect_conductor) return {};
  Substance substance{material.permittivity, material.conductivity, material.permeability,
                      material.magnetic_conductivity};
  if (material.loss_tangent != 0 && centre_frequency(model) <= 0) {
    throw InputError(material.origin, "a loss tangent needs a band to hold in.\nGive the study its frequencies.");
  }
  for (int axis = 0; axis < 3; ++axis) {
    substance.conductivity[axis] +=
        2 * pi * centre_frequency(model) * vacuum_permittivity * material.permittivity[axis] * material.loss_tangent;
  }
  return substance;
}

/// The smallest and the largest cell that a box meets.
Vec2 cell_range(const YeeGrid& grid, const Box& box) {
  Vec2 range{std::numeric_limits<double>::infinity(), 0};
  for (int axis = 0; axis < 3; ++axis) {
    const int last = grid[axis].cell_of(box.to[axis]);
    for (int i = grid[axis].cell_of(box.from[axis] + 2 * grid.slack()); i <= last; ++i) {
      range = {std::min(range[0], grid[axis].cell(i)), std::max(range[1], grid[axis].cell(i))};
    }
  }
  return range;
}

/// A good conductor whose current flows in a skin that the cells cannot hold, or that has no volume at all.
/// Averaged like a dielectric it would get a wrong loss, or vanish between the samples.
bool is_unresolved_metal(const Model& model, const YeeGrid& grid, const Body& body, const Material& material) {
  constexpr double least_metal_conductivity = 1e4;  // S/m
  const double conductivity = std::ranges::min(material.conductivity);
  if (!model.time_domain.conventions.strict_conductors || conductivity < least_metal_conductivity) return false;
  const double permeability = vacuum_permeability * std::ranges::max(material.permeability);
  const double skin_depth = 1 / std::sqrt(pi * centre_frequency(model) * permeability * conductivity);
  return !body.is_volume() || skin_depth < cell_range(grid, body.bounds)[0] / 2;
}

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

/// Tells of a slanted wire so thin that the edges in it need not join up.
void report_thin_wire(const Model& model, const YeeGrid& grid, const Body& body, std::vector<Warning>& warnings) {
  const auto* wire = std::get_if<Cylinder>(&body.geometry);
  if (wire == nullptr) return;
  const auto runs_along = [&](int axis) { return std::abs(wire->to[axis] - wire->from[axis]) > grid.slack(); };
  const bool slanted = std::ranges::count_if(std::array{0, 1, 2}, runs_along) > 1;
  if (!slanted || wire->radius >= cell_range(grid, body.bounds)[1] / std::sqrt(2.0)) return;
  warnings.push_back(
      {"conductor-thin",
       fmt::format("{}{} is slanted and thin for its cells, so the grid may break it into pieces. "
                   "Make the cells there no larger than its radius.",
                   body.shape->origin.prefix(), describe_item(model, "conductor", body.shape->name, body.bounds))});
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
         fmt::format("{}{} was moved to the grid line {} = {}. Add a line where it is drawn if that matters.",
                     body.shape->origin.prefix(), describe_item(model, "conductor", body.shape->name, drawn),
                     axis_names[axis], describe_length(model, line))});
  }
}

}  // namespace

Geometry snap(Geometry geometry, const YeeGrid& grid, const Conventions& conventions) {
  std::visit(Snapper{grid, conventions.strict_conductors}, geometry);
  return geometry;
}

Scene make_scene(const Model& model, const YeeGrid& grid, std::vector<Warning>& warnings) {
  Scene scene;
  std::set<std::string> made_perfect;
  const auto make_body = [&](const Shape* shape, const std::string& material_name, const Geometry& geometry) {
    const Material& material = model.materials.at(material_name);
    Body body{shape, geometry, flattened(bounds(geometry), grid.slack()), material.perfect_conductor};
    body.material = &material;
    if (!body.metal && is_unresolved_metal(model, grid, body, material)) {
      body.metal = true;
      made_perfect.insert(material_name);
    }
    body.substance = scene.substances.add(body.metal ? Substance{} : substance_of(model, material));
    return body;
  };
  scene.bodies.push_back(make_body(nullptr, model.domain.background, grid.domain()));
  for (const Solid& solid : place_shapes(model.shapes)) {
    const Shape& shape = *solid.shape;
    Body body = make_body(&shape, shape.material, snap(solid.carved(), grid, model.time_domain.conventions));
    const Box drawn = body.drawn = flattened(solid.bounds, grid.slack());
    if (body.metal) {
      report_move(model, grid, body, drawn, warnings);
      report_thin_wire(model, grid, body, warnings);
    }
    // A film that became a sheet would cut the metal that it lies on.
    if (!body.metal && is_squeezed(body, drawn)) {
      warnings.push_back(lost_shape(model, shape));
    } else {
      scene.bodies.push_back(std::move(body));
    }
  }
  for (const std::string& name : made_perfect) {
    warnings.push_back({"metal-loss-omitted",
                        fmt::format("The grid does not resolve the skin depth of \"{}\", so it is taken as a perfect "
                                    "conductor. The results lack its loss.",
                                    name)});
  }
  return scene;
}

Warning lost_shape(const Model& model, const Shape& shape) {
  return {"shape-lost",
          fmt::format("{}{} has no effect: it is too thin for the grid, or outside it. Put grid lines on its faces.",
                      shape.origin.prefix(), describe_item(model, "shape", shape.name, bounds(shape.geometry)))};
}

std::string describe_item(const Model& model, std::string_view kind, const std::string& name, const Box& box) {
  return fmt::format("the {}{} at {}", kind, name.empty() ? "" : fmt::format(" \"{}\"", name),
                     box.from == box.to ? describe_point(model, box.from) : describe_box(model, box));
}

std::string outside_grid(const Model& model, const YeeGrid& grid, const std::string& item) {
  return fmt::format("{} is outside the grid, which spans {}.\nMove it inside, or enlarge the domain.", item,
                     describe_box(model, grid.domain()));
}

}  // namespace fieldfare::fdtd
