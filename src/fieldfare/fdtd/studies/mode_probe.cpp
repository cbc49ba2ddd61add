#include "fieldfare/fdtd/studies/mode_probe.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/fdtd/discretise/probes.hpp"
#include "fieldfare/fdtd/discretise/sampling.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// The nearest nodes, less those on the outermost lines.
NodeBox inner_nodes(const YeeGrid& grid, const Box& box) {
  NodeBox nodes = grid.nearest(box);
  for (int axis = 0; axis < 3; ++axis) {
    nodes.first[axis] = std::max(nodes.first[axis], 1);
    nodes.last[axis] = std::min(nodes.last[axis], grid[axis].nodes() - 2);
  }
  return nodes;
}

std::optional<int> plane_normal(const NodeBox& nodes) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto spans = [&](int across) { return nodes.first[across] < nodes.last[across]; };
    if (nodes.first[axis] == nodes.last[axis] && spans(next_axis(axis)) && spans(next_axis(axis, 2))) return axis;
  }
  return std::nullopt;
}

}  // namespace

ModeProbe::ModeProbe(const Model& model, const FieldProbe& probe, const YeeGrid& grid, Scheme& scheme,
                     std::vector<Warning>& warnings)
    : weight_(probe.weight) {
  const NodeBox plane = inner_nodes(grid, probe.box);
  trace_ = {.name = probe.name, .first_node = plane.first, .last_node = plane.last};
  const auto normal = plane_normal(plane);
  if (!normal) {
    warnings.push_back({"probe-skipped", probe.origin.prefix() +
                                             describe_item(model, "mode probe", probe.name, probe.box) +
                                             " is not a plane within the outermost lines, so it writes no file."});
    return;
  }
  weigh_nodes(model, probe, grid, plane, *normal);

  const bool is_magnetic = probe.kind == ProbeKind::magnetic_mode;
  View view{.interval = recording_interval(model.time_domain, probe, scheme.timestep)};
  for (const int axis : {next_axis(*normal), next_axis(*normal, 2)}) {
    view.parts.push_back(
        dump_sampling(grid, select_all(plane), is_magnetic ? magnetic(axis) : electric(axis), DumpPoints::nodes));
  }
  for (const char* name : {is_magnetic ? "current" : "voltage", "mode_purity"}) {
    trace_.channels.push_back({.name = name,
                               .first_time = is_magnetic ? scheme.timestep / 2 : 0,
                               .interval = view.interval * scheme.timestep});
  }
  view_ = static_cast<int>(scheme.views.size());
  scheme.views.push_back(std::move(view));
}

void ModeProbe::weigh_nodes(const Model& model, const FieldProbe& probe, const YeeGrid& grid, const NodeBox& plane,
                            int normal) {
  const std::array across{next_axis(normal), next_axis(normal, 2)};
  double square = 0;
  for (const int component : across) {
    plane.for_each([&](const Int3& node) {
      Vec3 point{};
      double area = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const int i = node[axis];
        point[axis] = probe.mode_in_cells ? grid[axis].middle(i) : grid[axis].lines[i];
        if (axis != normal) area *= probe.mode_in_cells ? grid[axis].cell(i) : grid[axis].dual(i);
      }
      // The usual formulas for round guides divide by zero on the axis.
      const double value = probe.mode[component] ? probe.mode[component](point) : 0;
      const double finite = std::isfinite(value) ? value : 0;
      areas_.push_back(area);
      mode_.push_back(finite * area);
      square += finite * finite * area;
    });
  }
  if (square == 0) {
    throw InputError(probe.origin, describe_item(model, "mode probe", probe.name, probe.box) +
                                       " has a mode that is zero all over its plane.\n"
                                       "Give the mode's two components across the plane.");
  }
  for (double& value : mode_) value /= std::sqrt(square);
}

void ModeProbe::take(int view, std::span<const float> values) {
  if (view != view_) return;
  double overlap = 0;
  double square = 0;
#pragma omp simd reduction(+ : overlap, square)
  for (std::size_t i = 0; i < values.size(); ++i) {
    overlap += mode_[i] * values[i];
    square += areas_[i] * values[i] * values[i];
  }
  trace_.channels[0].samples.push_back(weight_ * overlap);
  trace_.channels[1].samples.push_back(square > 0 ? weight_ * overlap * overlap / square : 0);
}

}  // namespace fieldfare::fdtd
