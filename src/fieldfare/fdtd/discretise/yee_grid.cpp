#include "fieldfare/fdtd/discretise/yee_grid.hpp"

#include <cmath>
#include <format>

#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr double relative_rounding = 1e-13;

int absorber_cells(const Wall& wall) { return wall.kind == WallKind::open ? wall.absorber_cells : 0; }

/// Absorber cells repeat the cell at the face, since any step in size reflects.
YeeAxis with_absorbers(const std::vector<double>& lines, int below, int above) {
  YeeAxis axis{.first = below, .last = below + static_cast<int>(lines.size()) - 1, .outer_share = 0.5};
  for (int cell = below; cell > 0; --cell) axis.lines.push_back(lines[0] - cell * (lines[1] - lines[0]));
  axis.lines.insert(axis.lines.end(), lines.begin(), lines.end());
  const double top_cell = lines.back() - lines[lines.size() - 2];
  for (int cell = 1; cell <= above; ++cell) axis.lines.push_back(lines.back() + cell * top_cell);
  return axis;
}

struct Share {
  int node = 0;
  double weight = 0;
};

/// The two samples around a position. Between the outermost middle and the wall, a field that lies in the middles
/// is even about a metal wall, odd about a magnetic one, and goes on at the other end of a periodic axis.
std::array<Share, 2> shares(const YeeAxis& axis, const std::array<Wall, 2>& walls, double position, bool staggered) {
  int lower = axis.cell_of(position);
  if (staggered && position < axis.middle(lower)) --lower;
  if (staggered && (lower < 0 || lower == axis.nodes() - 2)) {
    const int cell = axis.clamp_cell(lower);
    if (walls[0].kind == WallKind::periodic) {
      const int other = axis.nodes() - 2 - cell;
      const double weight = 2 * std::abs(position - axis.middle(cell)) / (axis.cell(cell) + axis.cell(other));
      return {{{cell, 1 - weight}, {other, weight}}};
    }
    const double towards_wall = 2 * std::abs(position - axis.middle(cell)) / axis.cell(cell);
    return {{{cell, walls[lower < 0 ? 0 : 1].kind == WallKind::pmc ? 1 - towards_wall : 1}, {cell, 0}}};
  }
  const double from = staggered ? axis.middle(lower) : axis.lines[lower];
  const double to = staggered ? axis.middle(lower + 1) : axis.lines[lower + 1];
  const double weight = (position - from) / (to - from);
  return {{{lower, 1 - weight}, {lower + 1, weight}}};
}

}  // namespace

bool YeeAxis::holds(double position) const {
  return position >= lines[first] - slack && position <= lines[last] + slack;
}

int YeeAxis::cell_of(double position) const {
  return clamp_cell(static_cast<int>(std::ranges::lower_bound(lines, position - slack) - lines.begin()) - 1);
}

int YeeAxis::nearest(double position) const {
  const int below = cell_of(position);
  return std::clamp(position <= middle(below) + slack ? below : below + 1, first, last);
}

double YeeAxis::snapped(double position, double tolerance) const {
  const double line = lines[nearest(position)];
  return std::abs(position - line) <= tolerance * cell(cell_of(position)) ? line : position;
}

std::vector<double> YeeAxis::positions(bool middles, double shift) const {
  std::vector<double> result(lines.size());
  for (int i = 0; i < nodes(); ++i) result[i] = inward((middles ? middle(i) : lines[i]) + shift);
  return result;
}

YeeGrid::YeeGrid(const Model& model) : walls_(model.domain.walls) {
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& lines = model.grid.lines[axis];
    FF_ASSERT(lines.size() >= 2);
    const int cells = static_cast<int>(lines.size()) - 1;
    const int below = absorber_cells(walls_[axis][0]);
    const int above = absorber_cells(walls_[axis][1]);
    if (!model.time_domain.conventions.walls_inside_grid) {
      axes_[axis] = with_absorbers(lines, below, above);
    } else if (below + above < cells) {
      axes_[axis] = {.lines = lines, .last = cells};
    } else {
      throw InputError(model.domain.origin,
                       std::format("the absorbers along {} take {} cells, but the grid has only {} there.\n"
                                   "Add grid lines, or use thinner absorbers.",
                                   axis_names[axis], below + above, cells));
    }
    reach = std::max({reach, std::abs(lines.front()), std::abs(lines.back())});
  }
  for (YeeAxis& axis : axes_) axis.slack = relative_rounding * reach;
}

Box YeeGrid::domain() const {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] = axes_[axis].lines[axes_[axis].first];
    box.to[axis] = axes_[axis].lines[axes_[axis].last];
  }
  return box;
}

bool YeeGrid::holds(const Vec3& point) const {
  return axes_[0].holds(point[0]) && axes_[1].holds(point[1]) && axes_[2].holds(point[2]);
}

NodeBox YeeGrid::nearest(const Box& box) const {
  NodeBox nodes;
  for (int axis = 0; axis < 3; ++axis) {
    nodes.first[axis] = axes_[axis].nearest(box.from[axis]);
    nodes.last[axis] = axes_[axis].nearest(box.to[axis]);
  }
  return nodes;
}

bool YeeGrid::is_in_absorber(const NodeBox& nodes) const {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return nodes.first[axis] < absorber_cells(walls_[axis][0]) ||
           nodes.last[axis] >= axes_[axis].nodes() - absorber_cells(walls_[axis][1]);
  });
}

NodeBox YeeGrid::layer(WallSide wall, int count) const {
  NodeBox nodes{.last = {axes_[0].nodes() - 1, axes_[1].nodes() - 1, axes_[2].nodes() - 1}};
  if (wall.side == 0) {
    nodes.last[wall.axis] = count - 1;
  } else {
    nodes.first[wall.axis] = axes_[wall.axis].nodes() - count;
  }
  return nodes;
}

bool YeeGrid::exists(const Edge& edge) const {
  for (int axis = 0; axis < 3; ++axis) {
    const int count = axes_[axis].nodes() - (is_staggered(edge.component, axis) ? 1 : 0);
    if (edge.node[axis] < 0 || edge.node[axis] >= count) return false;
  }
  return true;
}

Vec3 YeeGrid::centre(const Edge& edge) const {
  Vec3 point{};
  for (int axis = 0; axis < 3; ++axis) {
    const int i = edge.node[axis];
    point[axis] = is_staggered(edge.component, axis) ? axes_[axis].middle(i) : axes_[axis].lines[i];
  }
  return point;
}

double YeeGrid::length(const Edge& edge) const {
  const int axis = edge.component % 3;
  return is_electric(edge.component) ? axes_[axis].cell(edge.node[axis]) : axes_[axis].dual(edge.node[axis]);
}

double YeeGrid::area(const Edge& edge) const {
  const int p = next_axis(edge.component);
  const int q = next_axis(edge.component, 2);
  return axes_[p].dual(edge.node[p]) * axes_[q].dual(edge.node[q]);
}

std::vector<WallSide> YeeGrid::walls_under(const Edge& edge) const {
  std::vector<WallSide> walls;
  for (int axis = 0; axis < 3; ++axis) {
    if (is_staggered(edge.component, axis)) continue;
    if (edge.node[axis] == 0) walls.push_back({axis, 0});
    if (edge.node[axis] == axes_[axis].nodes() - 1) walls.push_back({axis, 1});
  }
  return walls;
}

bool YeeGrid::is_on_closed_wall(const Edge& edge) const {
  return std::ranges::any_of(walls_under(edge), [&](WallSide wall) { return is_closed(wall); });
}

std::vector<Term> YeeGrid::interpolation(const Vec3& point, int component) const {
  const auto along = [&](int axis) {
    return shares(axes_[axis], walls_[axis], point[axis], is_staggered(component, axis));
  };
  constexpr double negligible = 1e-9;  // What rounding leaves of a weight of zero.
  std::vector<Term> terms;
  for (const Share& z : along(2)) {
    for (const Share& y : along(1)) {
      for (const Share& x : along(0)) {
        const double weight = x.weight * y.weight * z.weight;
        if (weight > negligible) terms.push_back({{{x.node, y.node, z.node}, component}, weight});
      }
    }
  }
  return terms;
}

}  // namespace fieldfare::fdtd
