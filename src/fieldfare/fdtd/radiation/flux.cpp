#include "fieldfare/fdtd/radiation/flux.hpp"

#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

Enclosure surface_of(const Model& model, const YeeGrid& grid, const FluxMonitor& monitor) {
  const std::string item = describe_item(model, "monitor", monitor.name, monitor.box);
  if (!overlap(monitor.box, grid.domain())) throw InputError(monitor.origin, outside_grid(model, grid, item));
  const auto is_flat = [&](int axis) { return monitor.box.from[axis] == monitor.box.to[axis]; };
  const auto flat_axes = std::ranges::count_if(std::array{0, 1, 2}, is_flat);
  if (flat_axes > 1) throw InputError(monitor.origin, item + " has no area.\nGive it a flat box or a solid one.");
  Enclosure surface{grid.nearest(monitor.box)};
  for (int axis = 0; axis < 3; ++axis) {
    surface.has_face[axis] = {flat_axes == 0, flat_axes == 0 || is_flat(axis)};
    if (is_flat(axis) || surface.nodes.first[axis] < surface.nodes.last[axis]) continue;
    throw InputError(
        monitor.origin,
        std::format("{} spans no cell along {}.\nEnlarge it, or put grid lines on its faces.", item, axis_names[axis]));
  }
  for (const WallSide face : surface.faces()) {
    const int line = surface.line(face);
    const WallSide wall{face.axis, line == 0 ? 0 : 1};
    if ((line > 0 && line < grid[face.axis].nodes() - 1) || grid.kind(wall) != WallKind::mur) continue;
    throw InputError(monitor.origin, std::format("{} reads the field on the Mur wall {}, which is not recorded.\n"
                                                 "Move it one cell inwards.",
                                                 item, wall_name(wall)));
  }
  return surface;
}

/// From the middles on both sides of a line. That halves the edges in the face between the two sides, as the rim's
/// half widths do for the edges there, so that the faces of neighbouring boxes add up.
Tap onto_line(const YeeAxis& axis, int line) {
  if (line == 0 || line == axis.nodes() - 1) return {axis.clamp_cell(line)};
  const double of_upper = axis.cell(line - 1) / (axis.cell(line - 1) + axis.cell(line));
  return {line - 1, {1 - of_upper, of_upper}};
}

}  // namespace

FluxSurface::FluxSurface(const Model& model, const YeeGrid& grid, const FluxMonitor& monitor) {
  std::vector<Sampling> magnetic_parts;
  for (const EdgePairs& pairs : edge_pairs(surface_of(model, grid, monitor))) {
    const NodeBox& nodes = pairs.nodes;
    Sampling part{electric(pairs.electric_axis)};
    for (int axis = 0; axis < 3; ++axis) {
      for (int node = nodes.first[axis]; node <= nodes.last[axis]; ++node) part.taps[axis].push_back({node});
    }
    parts_.push_back(part);
    part.component = magnetic(pairs.magnetic_axis);
    part.taps[pairs.face.axis] = {onto_line(grid[pairs.face.axis], nodes.first[pairs.face.axis])};
    magnetic_parts.push_back(std::move(part));

    const int across = pairs.magnetic_axis;
    nodes.for_each([&](const Int3& node) {
      const double below = node[across] > nodes.first[across] ? grid[across].cell(node[across] - 1) : 0;
      const double above = node[across] < nodes.last[across] ? grid[across].cell(node[across]) : 0;
      areas_.push_back(pairs.sign * grid[pairs.electric_axis].cell(node[pairs.electric_axis]) * (below + above) / 2);
    });
  }
  parts_.insert(parts_.end(), magnetic_parts.begin(), magnetic_parts.end());
}

double FluxSurface::power(std::span<const std::complex<float>> values) const {
  double sum = 0;
  for (std::size_t i = 0; i < areas_.size(); ++i) sum += areas_[i] * in_phase(values[i], values[areas_.size() + i]);
  return sum / (2 * vacuum_impedance);
}

}  // namespace fieldfare::fdtd
