#include "fieldfare/fdtd/grid/grid.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>

#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/fdtd/grid/demands.hpp"
#include "fieldfare/geometry/bounds.hpp"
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
Grading choose_grading(const GridRequest& request, const Demands& demands) {
  const double finest = std::min({finest_cell(demands[0]), finest_cell(demands[1]), finest_cell(demands[2])});
  const double least = request.min_cell.value_or(0);
  return {.growth = request.growth,
          .merge_distance = std::max(finest / 2, least),
          .smallest = std::max(0.7 * finest, least)};
}

void warn_of_lost_detail(const Model& model, const AxisDemands& demands, int axis, std::vector<Warning>& warnings) {
  const double min_cell = model.grid.min_cell.value_or(0);
  const auto lost =
      std::ranges::find_if(demands.zones, [&](const Zone& zone) { return zone.to - zone.from < 0.999 * min_cell; });
  if (lost == demands.zones.end()) return;
  warnings.push_back(
      {"detail-lost",
       std::format("The gap, layer or body from {} = {} to {} is narrower than grid.min_cell, so it may "
                   "close or vanish. Lower min_cell if it matters.",
                   axis_names[axis], describe_length(model, lost->from), describe_length(model, lost->to))});
}

/// Asks for a line at each conductor that merging has left between two lines, too far from both to snap to one.
/// Returns whether there was any. Of near ones only the first is served, since its line may catch the others.
bool require_missed_conductors(const Survey& survey, const Model& gridded, int axis, const Grading& grading,
                               AxisDemands& demands) {
  const YeeGrid grid(gridded);
  const YeeAxis& along = grid[axis];
  std::vector<double> missed;
  for (const Feature& feature : survey.features) {
    if (!feature.metal || feature.wire) continue;
    const Box box = bounds(snap(feature.geometry, grid, gridded.time_domain.conventions));
    const double middle = (box.from[axis] + box.to[axis]) / 2;
    const double apart = std::abs(along.lines[along.nearest(middle)] - middle);
    const bool holds_line = apart <= box.to[axis] - middle + grid.slack();
    if (!holds_line && along.holds(middle) && apart >= gridded.grid.min_cell.value_or(0)) missed.push_back(middle);
  }
  std::ranges::sort(missed);
  double served = -std::numeric_limits<double>::infinity();
  for (const double at : missed) {
    if (at - served < grading.merge_distance) continue;
    demands.marks.push_back({at, Reason::required});
    served = at;
  }
  return !missed.empty();
}

}  // namespace

GridLines choose_grid(const Model& model, const SizeCheck& check_size, std::vector<Warning>& warnings) {
  const GridLines& given = model.grid.lines;
  std::array<Index, 3> counts{std::ssize(given[0]), std::ssize(given[1]), std::ssize(given[2])};
  if (std::ranges::min(counts) > 0) {
    check_size(counts);
    return given;
  }
  const Survey survey(model);
  Demands demands = gather_demands(survey);
  const Grading grading = choose_grading(model.grid, demands);
  std::array<std::optional<AxisPlan>, 3> plans;
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] > 0) continue;
    constexpr double beyond_any_memory = 1e15;
    plans[axis].emplace(demands[axis], grading);
    warn_of_lost_detail(model, demands[axis], axis, warnings);
    counts[axis] = static_cast<Index>(std::min(plans[axis]->cell_count(), beyond_any_memory)) + 1;
  }
  check_size(counts);

  Model gridded = model;
  GridLines& lines = gridded.grid.lines;
  for (int axis = 0; axis < 3; ++axis) {
    if (plans[axis]) lines[axis] = plans[axis]->lines();
  }
  constexpr int most_rounds = 20;  // A conductor that is still missed then is reported as lost.
  for (int axis = 0; axis < 3; ++axis) {
    for (int round = 0; plans[axis] && round < most_rounds; ++round) {
      if (!require_missed_conductors(survey, gridded, axis, grading, demands[axis])) break;
      lines[axis] = AxisPlan(demands[axis], grading).lines();
    }
  }
  return lines;
}

}  // namespace fieldfare::fdtd
