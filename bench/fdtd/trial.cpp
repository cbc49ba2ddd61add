#include "fdtd/trial.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace fieldfare::bench {
namespace {

using fdtd::ScheduleKind;

/// The plainest schedule is itself held to the next plainest.
ScheduleKind reference_schedule(const fdtd::StepperOptions& options) {
  if (options.device.is_gpu())
    return options.schedule == ScheduleKind::cached ? ScheduleKind::tiled : ScheduleKind::cached;
  return options.schedule == ScheduleKind::plain ? ScheduleKind::wavefront : ScheduleKind::plain;
}

/// The whole pulse where that is cheap, and always enough for the walls' echoes to reach the corner probes.
Index reference_steps(const Board& board, const Device& device) {
  const double updates = device.is_gpu() ? 2e9 : 5e7 * device.threads();
  return static_cast<Index>(std::clamp(updates / board.cells(), 36.0, 300.0));
}

void require_agreement(const Trace& found, const Trace& expected, Precision precision) {
  // Schedules differ in where they fuse a multiplication with an addition: some units in the last place a step.
  const double tolerance = precision == Precision::float32 ? 1e-4 : 1e-12;
  const std::vector<double>&ours = found.channels.at(0).samples, &theirs = expected.channels.at(0).samples;
  double peak = 0, squared_error = 0;
  for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    peak = std::max(peak, std::abs(theirs[i]));
    squared_error += std::pow(ours[i] - theirs[i], 2);
  }
  const double error = std::sqrt(squared_error) / peak;  // Not a number if the probe saw nothing.
  if (error < tolerance) return;
  throw std::runtime_error(
      std::format("the probe {} differs from the reference by {:.2g} of its peak.", found.name, error));
}

}  // namespace

const Results& Trials::reference(const Board& board, const fdtd::StepperOptions& options) {
  const ScheduleKind schedule = reference_schedule(options);
  const std::tuple key{board, options.precision, schedule};
  if (!references_.contains(key)) {
    const Model model = board_model(board, reference_steps(board, options.device));
    references_[key] = fdtd::solve(model, {options.device, options.precision, schedule});
  }
  return references_[key];
}

Results Trials::solve_and_check(const Board& board, Index steps, const fdtd::StepperOptions& options) {
  const Results& expected = reference(board, options);
  Results found = fdtd::solve(board_model(board, steps), options);
  FF_ASSERT(!expected.traces.empty() && found.grid->steps == steps);
  for (std::size_t i = 0; i < expected.traces.size(); ++i) {
    require_agreement(found.traces.at(i), expected.traces[i], options.precision);
  }
  return found;
}

void check_via(const Results& results) {
  const auto last_sample = [](const Trace& trace) { return trace.channels.at(0).samples.back(); };
  const double port = last_sample(results.traces.front()), via = last_sample(results.traces.back());
  if (std::abs(port) > 0 && via == 0) return;
  throw std::runtime_error(std::format("the port has {:.2g} V, and the metal via beside it {:.2g} V.", port, via));
}

}  // namespace fieldfare::bench
