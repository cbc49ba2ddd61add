#include "fieldfare/fdtd/discretise/bodies.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Moves pairs of faces onto lines. Our models may miss a line by a little, since the grid merges near lines.
/// Other tools do not snap, so there we rescue only what is flat and would be lost to seven-digit coordinates.
class Snapper {
 public:
  Snapper(const YeeGrid& grid, const Conventions& conventions) : grid_(grid), strict_(conventions.strict_conductors) {}

  void operator()(Box& box) const {
    for (int axis = 0; axis < 3; ++axis) snap_faces(axis, box.from[axis], box.to[axis]);
  }

  void operator()(Sphere&) const {}

  void operator()(Cylinder& cylinder) const {
    for (int axis = 0; axis < 3; ++axis) {
      const int p = next_axis(axis);
      const int q = next_axis(axis, 2);
      if (cylinder.from[p] != cylinder.to[p] || cylinder.from[q] != cylinder.to[q]) continue;
      Cylinder moved = cylinder;
      snap_faces(axis, moved.from[axis], moved.to[axis]);
      // A disc that lost its length would lose its axis too, so it keeps a length below the slack.
      if (moved.from[axis] == moved.to[axis] && cylinder.from[axis] != cylinder.to[axis]) {
        moved.to[axis] += grid_.slack() / 2;
      }
      cylinder = moved;
    }
  }

  void operator()(Polygon& polygon) const {
    double top = polygon.at + polygon.height;
    snap_faces(polygon.normal, polygon.at, top);
    polygon.height = top - polygon.at;
    if (!strict_) return;
    for (Vec2& point : polygon.points) {
      for (int side = 0; side < 2; ++side) {
        point[side] = grid_[next_axis(polygon.normal, side + 1)].snapped(point[side], our_tolerance);
      }
    }
  }

 private:
  static constexpr double our_tolerance = 0.02;  // Of a cell.
  static constexpr double rounding_tolerance = 1e-3;

  void snap_faces(int axis, double& one, double& other) const {
    if (!strict_ && std::abs(one - other) > grid_.slack()) return;
    for (double* face : {&one, &other})
      *face = grid_[axis].snapped(*face, strict_ ? our_tolerance : rounding_tolerance);
  }

  const YeeGrid& grid_;
  bool strict_;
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

double smallest_cell(const YeeGrid& grid, const Box& box) {
  double smallest = grid[0].cell(grid[0].cell_of(box.from[0]));
  for (int axis = 0; axis < 3; ++axis) {
    const int last = grid[axis].cell_of(box.to[axis]);
    for (int i = grid[axis].cell_of(box.from[axis]); i <= last; ++i) smallest = std::min(smallest, grid[axis].cell(i));
  }
  return smallest;
}

/// A good conductor whose current flows in a skin that the cells cannot hold, or that has no volume at all.
/// Averaged like a dielectric it would get a wrong loss, or vanish between the samples.
bool is_unresolved_metal(const Model& model, const YeeGrid& grid, const Body& body, const Material& material) {
  constexpr double least_metal_conductivity = 1e4;  // S/m
  const double conductivity = std::ranges::min(material.conductivity);
  if (!model.time_domain.conventions.strict_conductors || conductivity < least_metal_conductivity) return false;
  const double permeability = vacuum_permeability * std::ranges::max(material.permeability);
  const double skin_depth = 1 / std::sqrt(pi * centre_frequency(model) * permeability * conductivity);
  return !body.is_volume() || skin_depth < smallest_cell(grid, body.bounds) / 2;
}

Box flattened(Box box, double slack) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.to[axis] - box.from[axis] <= slack) box.to[axis] = box.from[axis];
  }
  return box;
}

}  // namespace

Geometry snap(Geometry geometry, const YeeGrid& grid, const Conventions& conventions) {
  std::visit(Snapper(grid, conventions), geometry);
  return geometry;
}

Scene make_scene(const Model& model, const YeeGrid& grid, std::vector<Warning>& warnings) {
  Scene scene;
  std::set<std::string> made_perfect;
  const auto add = [&](const Shape* shape, const std::string& material_name, const Geometry& geometry) {
    const Material& material = model.materials.at(material_name);
    Body body{shape, geometry, flattened(bounds(geometry), grid.slack()), material.perfect_conductor};
    if (!body.metal && is_unresolved_metal(model, grid, body, material)) {
      body.metal = true;
      made_perfect.insert(material_name);
    }
    body.substance = scene.substances.add(body.metal ? Substance{} : substance_of(model, material));
    scene.bodies.push_back(std::move(body));
  };
  add(nullptr, model.domain.background, grid.domain());
  for (const Shape& shape : model.shapes) {
    add(&shape, shape.material, snap(shape.geometry, grid, model.time_domain.conventions));
  }
  for (const std::string& name : made_perfect) {
    warnings.push_back({"metal-loss-omitted",
                        fmt::format("The grid does not resolve the skin depth of \"{}\", so it is taken as a perfect "
                                    "conductor. The results lack its loss.",
                                    name)});
  }
  return scene;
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
