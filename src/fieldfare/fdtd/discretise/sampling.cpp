#include "fieldfare/fdtd/discretise/sampling.hpp"

#include <numeric>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr Tap nothing{0, {0, 0}};

double position(const YeeAxis& axis, int i, bool dual) { return axis.lines[i] + (dual ? axis.cell(i) / 2 : 0); }

/// A range whose ends have the same nearest line stays on that one.
std::pair<int, int> enclosing_lines(const YeeAxis& axis, double from, double to, bool dual) {
  int first = dual ? axis.cell_of(from) : axis.nearest(from);
  int last = dual ? axis.cell_of(to) : axis.nearest(to);
  if (first == last) return {first, last};
  if (first > 0 && position(axis, first, dual) > from + axis.slack) --first;
  if (last < axis.nodes() - 1 && position(axis, last, dual) < to - axis.slack) ++last;
  return {first, last};
}

/// From the middles of the cells on both sides of an inner line.
Tap between_cells(const YeeAxis& axis, int i) {
  const double upper = axis.cell(i - 1) / (axis.cell(i - 1) + axis.cell(i));
  return {i - 1, {1 - upper, upper}};
}

Tap electric_tap(const YeeAxis& axis, int i, bool staggered, DumpPoints points) {
  const int last = axis.nodes() - 1;
  if (points == DumpPoints::nodes && staggered)
    return i == 0 || i == last ? Tap{axis.clamp_cell(i)} : between_cells(axis, i);
  if (i == last && (staggered || points == DumpPoints::cells)) return nothing;
  return points == DumpPoints::cells && !staggered ? Tap{i, {0.5, 0.5}} : Tap{i};
}

Tap magnetic_tap(const YeeAxis& axis, int i, bool staggered, DumpPoints points) {
  const int last = axis.nodes() - 1;
  if (i == last) return nothing;
  if (points == DumpPoints::nodes && staggered) return i == 0 ? nothing : Tap{i - 1, {0.5, 0.5}};
  if (points != DumpPoints::cells || staggered) return {i};
  const double upper = axis.dual(i) / (axis.dual(i) + axis.dual(i + 1));
  return {i, {1 - upper, i + 1 < last ? upper : 0}};
}

/// The field on a Mur wall is not stored, so that of the next line stands in for it.
Tap off_mur_walls(const YeeGrid& grid, int axis, Tap tap) {
  const int last = grid[axis].nodes() - 1;
  const double whole = tap.weights[0] + tap.weights[1];
  if (tap.node == 0 && grid.kind({axis, 0}) == WallKind::mur) return {1, {whole, 0}};
  if (tap.node >= last - 1 && grid.kind({axis, 1}) == WallKind::mur) return {last - 1, {whole, 0}};
  return tap;
}

/// A field in the middles of the cells is odd about a magnetic wall, and even about any other.
Tap node_tap(const YeeGrid& grid, int axis, int i, bool staggered) {
  if (!staggered) return off_mur_walls(grid, axis, {i});
  if (i > 0 && i < grid[axis].nodes() - 1) return between_cells(grid[axis], i);
  return grid.kind({axis, i == 0 ? 0 : 1}) == WallKind::pmc ? nothing : Tap{grid[axis].clamp_cell(i)};
}

Tap difference_tap(const YeeAxis& axis, int i, double sign) {
  const double factor = sign / axis.dual(i);
  if (i == 0) return {0, {factor, 0}};
  return {i - 1, {-factor, i < axis.nodes() - 1 ? factor : 0}};
}

template <class MakeTap>
Sampling make_sampling(const Selection& selection, int component, double scale, MakeTap make_tap) {
  Sampling sampling{component};
  for (int axis = 0; axis < 3; ++axis) {
    for (const int i : selection[axis]) sampling.taps[axis].push_back(make_tap(axis, i));
  }
  for (Tap& tap : sampling.taps[2]) tap.weights = {scale * tap.weights[0], scale * tap.weights[1]};
  return sampling;
}

}  // namespace

Selection select_all(const NodeBox& nodes) {
  Selection selection;
  for (int axis = 0; axis < 3; ++axis) {
    selection[axis].resize(nodes.last[axis] - nodes.first[axis] + 1);
    std::iota(selection[axis].begin(), selection[axis].end(), nodes.first[axis]);
  }
  return selection;
}

Selection select_lines(const YeeGrid& grid, const FieldDump& dump) {
  const bool dual = dump.on_dual_lines();
  Selection selection;
  for (int axis = 0; axis < 3; ++axis) {
    const YeeAxis& along = grid[axis];
    const auto [first, last] = enclosing_lines(along, dump.box.from[axis], dump.box.to[axis], dual);
    std::vector<int>& kept = selection[axis] = {first};
    const auto next_is_too_far = [&](int i) {
      return position(along, i + 1, dual) - position(along, kept.back(), dual) >=
             (*dump.resolution)[axis] - along.slack;
    };
    for (int i = first + 1; i <= last; ++i) {
      if (dump.resolution ? i == last || next_is_too_far(i) : (i - first) % dump.stride[axis] == 0) kept.push_back(i);
    }
  }
  return selection;
}

std::array<std::vector<double>, 3> coordinates(const YeeGrid& grid, const Selection& selection, bool dual) {
  std::array<std::vector<double>, 3> result;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int i : selection[axis]) result[axis].push_back(position(grid[axis], i, dual));
  }
  return result;
}

Sampling dump_sampling(const YeeGrid& grid, const Selection& selection, int component, DumpPoints points) {
  const auto rule = is_electric(component) ? electric_tap : magnetic_tap;
  return make_sampling(selection, component, is_electric(component) ? 1 : 1 / vacuum_impedance, [&](int axis, int i) {
    const bool staggered = is_staggered(component, axis);
    const Tap tap = rule(grid[axis], i, staggered, points);
    return staggered ? tap : off_mur_walls(grid, axis, tap);
  });
}

std::array<Sampling, 2> curl_sampling(const YeeGrid& grid, const Selection& selection, int axis) {
  const auto term = [&](int across, int component, double sign) {
    return make_sampling(selection, component, 1 / vacuum_impedance, [&](int along, int i) {
      return along == across ? difference_tap(grid[along], i, sign)
                             : magnetic_tap(grid[along], i, false, DumpPoints::edges);
    });
  };
  const int p = next_axis(axis);
  const int q = next_axis(axis, 2);
  return {term(p, magnetic(q), 1), term(q, magnetic(p), -1)};
}

Sampling node_sampling(const YeeGrid& grid, const Selection& selection, int component) {
  return make_sampling(selection, component, 1,
                       [&](int axis, int i) { return node_tap(grid, axis, i, is_staggered(component, axis)); });
}

}  // namespace fieldfare::fdtd
