#include "fieldfare/fem/studies/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

namespace fieldfare::fem {
namespace {

constexpr std::array stage_names{"ordering the mesh", "assembling", "preparing multigrid", "solving", "evaluating"};
/// The share of a typical run that is done when each stage begins.
constexpr std::array stage_starts{0.0, 0.08, 0.18, 0.3, 0.92};
constexpr const char* stopped = "the run was stopped before the solver had converged, so there is no result.";

}  // namespace

bool Reporter::tell(double done, int iterations) {
  done_ = std::max(done_, done);
  return !sink_ || sink_({.stage = stage_names[std::to_underlying(stage_)], .done = done_, .iterations = iterations});
}

void Reporter::begin(Stage stage) {
  stream_.wait();
  stage_ = stage;
  if (stage == Stage::solving && !setup_seconds_) setup_seconds_ = seconds();
  if (!tell(stage_starts[std::to_underlying(stage)], iterations_)) throw SolveError(stopped);
}

solvers::ProgressFunction Reporter::iterating(double tolerance) {
  begin(Stage::solving);
  if (!sink_) return {};
  return [this, tolerance](const solvers::Progress& now) {
    const double share = now.residual < 1 ? std::min(std::log(now.residual) / std::log(tolerance), 1.0) : 0;
    return tell(std::lerp(stage_starts[std::to_underlying(Stage::solving)], stage_starts.back(), share),
                iterations_ + now.iteration);
  };
}

void Reporter::conclude(std::string_view method, solvers::Outcome outcome, int iterations, double residual) {
  iterations_ += iterations;
  if (outcome == solvers::Outcome::limited_by_rounding) rounding_floor_ = std::max(rounding_floor_, residual);
  if (solvers::succeeded(outcome)) return;
  if (outcome == solvers::Outcome::cancelled) throw SolveError(stopped);
  throw SolveError(std::format(
      "{} {} after {} iterations, with a relative residual of {:.2g}, so there is no result.\nLook for very flat "
      "cells, "
      "very thin parts, or a Poisson's ratio near 0.5. A larger study.solver_tolerance ends the solve sooner.",
      method, solvers::describe(outcome), iterations, residual));
}

}  // namespace fieldfare::fem
