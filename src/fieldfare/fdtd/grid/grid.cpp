#include "fieldfare/fdtd/grid/grid.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <optional>
#include <ranges>

#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/fdtd/discretise/wires.hpp"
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

/// Cells that other things asked for may leave a wire too thick to act as a thin one, and yet with a single node
/// across it, where it acts as if up to 20% thinner. Asks for cells that resolve those. Returns whether there was any.
bool resolve_thick_wires(const Survey& survey, const Model& gridded, Demands& demands) {
  constexpr double coarsest = 0.95, wanted = 0.75;  // Of the radius.
  const YeeGrid grid(gridded);
  bool found = false;
  for (const Feature& feature : survey.features) {
    if (!feature.wire || feature.wire->radius <= 0 || is_thin_wire(feature.geometry, grid)) continue;
    const auto& [points, radius] = *feature.wire;
    for (const auto& [from, to] : std::views::pairwise(points)) {
      const std::optional<int> upright = axis_of(from, to);
      for (int axis = 0; upright && axis < 3; ++axis) {
        const YeeAxis& along = grid[axis];
        const auto is_coarse = [&](double side) {
          return along.cell(along.cell_of(from[axis] + side * radius)) > coarsest * radius;
        };
        if (axis == *upright || !survey.model.grid.lines[axis].empty() || !(is_coarse(-0.5) || is_coarse(0.5)))
          continue;
        demands[axis].marks.push_back({from[axis], Reason::wire, wanted * radius});
        found = true;
      }
    }
  }
  return found;
}

/// On the axes that have no given lines.
GridLines plan_lines(const Model& model, const Demands& demands, const SizeCheck& check_size) {
  const Grading grading = choose_grading(model.grid, demands);
  GridLines lines = model.grid.lines;
  std::array<Index, 3> counts{std::ssize(lines[0]), std::ssize(lines[1]), std::ssize(lines[2])};
  std::array<std::optional<AxisPlan>, 3> plans;
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] > 0) continue;
    constexpr double beyond_any_memory = 1e15;
    plans[axis].emplace(demands[axis], grading);
    counts[axis] = static_cast<Index>(std::min(plans[axis]->cell_count(), beyond_any_memory)) + 1;
  }
  check_size(counts);
  for (int axis = 0; axis < 3; ++axis) {
    if (plans[axis]) lines[axis] = plans[axis]->lines();
  }
  return lines;
}

}  // namespace

GridLines choose_grid(const Model& model, const SizeCheck& check_size, std::vector<Warning>& warnings) {
  const GridLines& given = model.grid.lines;
  if (std::ranges::none_of(given, &std::vector<double>::empty)) {
    check_size({std::ssize(given[0]), std::ssize(given[1]), std::ssize(given[2])});
    return given;
  }
  const Survey survey(model);
  Demands demands = gather_demands(survey);
  Model gridded = model;
  GridLines& lines = gridded.grid.lines;
  lines = plan_lines(model, demands, check_size);
  for (int axis = 0; axis < 3; ++axis) {
    if (given[axis].empty()) warn_of_lost_detail(model, demands[axis], axis, warnings);
  }
  // The new cells may in turn be too fine for a wire in line with them.
  for (int round = 0; round < 2 && resolve_thick_wires(survey, gridded, demands); ++round)
    lines = plan_lines(model, demands, check_size);

  const Grading grading = choose_grading(model.grid, demands);
  constexpr int most_rounds = 20;  // A conductor that is still missed then is reported as lost.
  for (int axis = 0; axis < 3; ++axis) {
    for (int round = 0; given[axis].empty() && round < most_rounds; ++round) {
      if (!require_missed_conductors(survey, gridded, axis, grading, demands[axis])) break;
      lines[axis] = AxisPlan(demands[axis], grading).lines();
    }
  }
  return lines;
}

}  // namespace fieldfare::fdtd
