#include "fieldfare/fdtd/grid/grid.hpp"

#include <algorithm>
#include <optional>

#include "fieldfare/fdtd/grid/demands.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"

namespace fieldfare::fdtd {
namespace {

double finest_cell(const AxisDemands& demands) {
  double cell = demands.cell;
  const auto within = [&](double from, double to) { return from <= demands.to && to >= demands.from; };
  for (const Mark& mark : demands.marks) {
    if (within(mark.at, mark.at)) cell = std::min(cell, mark.cell);
  }
  for (const Zone& zone : demands.zones) {
    if (within(zone.from, zone.to)) cell = std::min(cell, zone.cell);
  }
  return cell;
}

/// Every feature that matters has asked for a cell no larger than itself. So lines within half the finest such cell
/// can be merged without closing a gap, and no accident of alignment more than halves the timestep.
Grading choose_grading(const GridRequest& request, const std::array<AxisDemands, 3>& demands) {
  const double finest = std::min({finest_cell(demands[0]), finest_cell(demands[1]), finest_cell(demands[2])});
  const double smallest = std::max(finest / 2, request.min_cell.value_or(0));
  return {.growth = request.growth, .merge_distance = smallest, .smallest = smallest};
}

}  // namespace

GridLines choose_grid(const Model& model, const SizeCheck& check_size) {
  GridLines lines = model.grid.lines;
  std::array<Index, 3> counts{std::ssize(lines[0]), std::ssize(lines[1]), std::ssize(lines[2])};
  std::array<std::optional<AxisPlan>, 3> plans;
  if (std::ranges::min(counts) == 0) {
    const std::array<AxisDemands, 3> demands = gather_demands(model, study_band(model).to);
    const Grading grading = choose_grading(model.grid, demands);
    for (int axis = 0; axis < 3; ++axis) {
      if (counts[axis] > 0) continue;
      constexpr double beyond_any_memory = 1e15;
      plans[axis].emplace(demands[axis], grading);
      counts[axis] = static_cast<Index>(std::min(plans[axis]->cell_count(), beyond_any_memory)) + 1;
    }
  }
  check_size(counts);
  for (int axis = 0; axis < 3; ++axis) {
    if (plans[axis]) lines[axis] = plans[axis]->lines();
  }
  return lines;
}

}  // namespace fieldfare::fdtd
