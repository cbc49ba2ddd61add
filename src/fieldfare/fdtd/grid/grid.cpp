#include "fieldfare/fdtd/grid/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "fieldfare/fdtd/grid/demands.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/model/describe.hpp"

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

void warn_of_lost_detail(const Model& model, const AxisDemands& demands, int axis, std::vector<Warning>& warnings) {
  const double min_cell = model.grid.min_cell.value_or(0);
  const auto lost =
      std::ranges::find_if(demands.zones, [&](const Zone& zone) { return zone.to - zone.from < 0.999 * min_cell; });
  if (lost == demands.zones.end()) return;
  warnings.push_back(
      {"detail-lost",
       fmt::format("The gap, layer or body from {} = {} to {} is narrower than grid.min_cell, so it may "
                   "close or vanish. Lower min_cell if it matters.",
                   axis_names[axis], describe_length(model, lost->from), describe_length(model, lost->to))});
}

}  // namespace

GridLines choose_grid(const Model& model, const SizeCheck& check_size, std::vector<Warning>& warnings) {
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
      warn_of_lost_detail(model, demands[axis], axis, warnings);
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
