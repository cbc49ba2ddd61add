#include "fieldfare/fdtd/discretise/foils.hpp"

#include <cmath>
#include <optional>

#include "fieldfare/fdtd/discretise/factors.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"

namespace fieldfare::fdtd {
namespace {

/// The nearest line, unless that would bring the side into contact with a wall.
double line_for_side(const YeeAxis& axis, double side) {
  if (!axis.holds(side)) return side;
  const int line = axis.nearest(side);
  const bool is_on_line = std::abs(axis.lines[line] - side) <= axis.slack;
  return axis.lines[is_on_line || axis.last - axis.first < 2 ? line : std::clamp(line, axis.first + 1, axis.last - 1)];
}

/// The axis along which the box is thinnest, if it stands on a line and fills little more than half of the cell there.
std::optional<int> normal_of_thick_foil(const Box& box, const YeeGrid& grid) {
  constexpr double fullest = 0.65;
  const Vec3 lengths = sides(box);
  const int axis = static_cast<int>(std::ranges::min_element(lengths) - lengths.begin());
  const int cell = grid[axis].cell_of(box.from[axis] + lengths[axis] / 2);
  const double gap =
      std::min(std::abs(box.from[axis] - grid[axis].lines[cell]), std::abs(box.to[axis] - grid[axis].lines[cell + 1]));
  return gap <= grid.slack() && lengths[axis] <= fullest * grid[axis].cell(cell) ? std::optional(axis) : std::nullopt;
}

/// The one axis along which the box is nearest to a single line, if it holds that line.
std::optional<int> normal_of(const Box& box, const YeeGrid& grid) {
  const auto [first, last] = grid.nearest(box);
  std::optional<int> normal;
  for (int axis = 0; axis < 3; ++axis) {
    if (first[axis] != last[axis]) continue;
    const double line = grid[axis].lines[first[axis]];
    if (normal || line < box.from[axis] - grid.slack() || line > box.to[axis] + grid.slack()) return std::nullopt;
    normal = axis;
  }
  return normal ? normal : normal_of_thick_foil(box, grid);
}

void snap_sides(Geometry& geometry, int normal, const YeeGrid& grid) {
  if (auto* box = std::get_if<Box>(&geometry)) {
    for (const int axis : {next_axis(normal), next_axis(normal, 2)}) {
      for (double* side : {&box->from[axis], &box->to[axis]}) *side = line_for_side(grid[axis], *side);
    }
  }
  auto* polygon = std::get_if<Polygon>(&geometry);
  if (polygon == nullptr || polygon->normal != normal) return;
  const std::vector<Vec2> drawn = polygon->points;
  for (std::size_t corner = 0; corner < drawn.size(); ++corner) {
    const std::size_t next = (corner + 1) % drawn.size();
    for (const int k : {0, 1}) {
      if (std::abs(drawn[corner][k] - drawn[next][k]) > grid.slack()) continue;
      polygon->points[corner][k] = polygon->points[next][k] =
          line_for_side(grid[next_axis(normal, k + 1)], drawn[corner][k]);
    }
  }
}

/// Scales the edges or faces that stand on a sheet, in the cell with the given number along its normal.
void scale_on_sheet(const YeeGrid& grid, const Body& body, int normal, int cell, int component, double factor,
                    Factors& factors) {
  std::array<std::vector<double>, 3> at;
  for (int axis = 0; axis < 3; ++axis) at[axis] = grid[axis].positions(is_staggered(component, axis));
  at[normal] = {body.bounds.from[normal]};
  for (int k = 0; k < std::ssize(at[2]); ++k) {
    if (!body.reaches(at[2][k], grid.slack())) continue;
    for (const Stretch& stretch : cover(body.geometry, at[0], at[1], at[2][k], grid.slack())) {
      NodeBox nodes{{stretch.begin, stretch.line, k}, {stretch.end - 1, stretch.line, k}};
      nodes.first[normal] = nodes.last[normal] = cell;
      factors.add(nodes, component, factor);
    }
  }
}

}  // namespace

Geometry snap_foil(Geometry geometry, const YeeGrid& grid) {
  auto* carved = std::get_if<Composite>(&geometry);
  Geometry& body =
      carved != nullptr && is_identity(carved->map) && carved->parts.size() == 1 ? carved->parts[0] : geometry;
  auto* box = std::get_if<Box>(&body);
  auto* polygon = std::get_if<Polygon>(&body);
  auto* disc = std::get_if<Cylinder>(&body);
  if (box == nullptr && polygon == nullptr && disc == nullptr) return geometry;
  const Box extent = bounds(body);
  const std::optional<int> normal = normal_of(extent, grid);
  if (!normal || (polygon != nullptr && polygon->normal != *normal)) return geometry;
  if (disc != nullptr && axis_of(disc->from, disc->to) != normal) return geometry;
  const double line = grid[*normal].lines[grid[*normal].nearest((extent.from[*normal] + extent.to[*normal]) / 2)];
  if (box != nullptr) {
    box->from[*normal] = box->to[*normal] = line;
  } else if (disc != nullptr) {
    disc->from[*normal] = line;
    disc->to[*normal] = line + grid.slack() / 2;  // Which keeps its axis.
  } else {
    polygon->at = line;
    polygon->height = 0;
  }
  snap_sides(body, *normal, grid);
  return geometry;
}

void correct_foils(const YeeGrid& grid, const Scene& scene, Filling& filling) {
  Factors factors(grid);
  for (const Body& body : scene.bodies) {
    for (int normal = 0; normal < 3 && body.metal && !body.thin_wire; ++normal) {
      if (!body.is_flat(normal) || body.drawn.to[normal] - body.drawn.from[normal] <= grid.nudge()) continue;
      const double line = body.bounds.from[normal];
      const Vec2 depths{line - body.drawn.from[normal], body.drawn.to[normal] - line};
      for (const int side : {0, 1}) {
        const int cell = grid[normal].nearest(line) + side - 1;
        const double left = 1 - depths[side] / grid[normal].cell(cell);
        if (std::abs(depths[side]) <= grid.nudge()) continue;
        scale_on_sheet(grid, body, normal, cell, electric(normal), 1 / left, factors);
        for (const int turns : {1, 2})
          scale_on_sheet(grid, body, normal, cell, magnetic(next_axis(normal, turns)), left, factors);
      }
    }
  }
  factors.apply(filling.substances, Overlap::replace);
}

}  // namespace fieldfare::fdtd
