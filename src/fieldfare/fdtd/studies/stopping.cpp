#include "fieldfare/fdtd/studies/stopping.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr Index never = std::numeric_limits<Index>::max();
/// A test costs as much as a few steps, so tests are at least this far apart.
constexpr double closest_tests = 96;

double decibels(double energy_ratio) { return 10 * std::log10(energy_ratio); }

/// Forecasts when a quantity that decays, perhaps unevenly, will reach a goal.
class DecayForecast {
 public:
  void add(Index step, double value) {
    if (std::isfinite(value) && value > 0) points_.emplace_back(static_cast<double>(step), std::log(value));
  }

  /// From the line fitted to the logarithm over the later half of the run. Infinite if that does not fall.
  [[nodiscard]] std::optional<double> step_of(double goal) const {
    if (points_.size() < 2) return std::nullopt;
    const auto [now, level] = points_.back();
    const auto first = std::min(std::ranges::lower_bound(points_, std::pair(now / 2, -infinite)), points_.end() - 2);
    double mean = 0;
    for (auto point = first; point != points_.end(); ++point) mean += point->first / (points_.end() - first);
    double covariance = 0;
    double variance = 0;
    for (auto point = first; point != points_.end(); ++point) {
      covariance += (point->first - mean) * point->second;
      variance += (point->first - mean) * (point->first - mean);
    }
    return covariance < 0 ? now + std::max((std::log(goal) - level) * variance / covariance, 0.0) : infinite;
  }

 private:
  std::vector<std::pair<double, double>> points_;
};

/// Runs to the end of the source, or to the limit, and notes the energy near the pulse's peak on the way.
/// Returns whether the source has ended.
template <class NoteEnergy>
bool run_source(Simulation& simulation, Index limit, double expected_end, NoteEnergy note_energy) {
  const auto source = static_cast<double>(*simulation.excitation().source_steps);
  const Index end = std::min(whole_passes(source), limit);
  for (const double share : {0.5, 0.65}) {
    const Index step = whole_passes(share * source);
    if (source > static_cast<double>(limit) || step >= end || step <= simulation.step()) continue;
    if (simulation.advance_to(step, expected_end)) note_energy();
  }
  return simulation.advance_to(end, expected_end) && simulation.source_has_ended();
}

Outcome end_during_source(Simulation& simulation) {
  simulation.require_bounded_fields();
  if (simulation.cancelled()) return {.failure = cancellation(simulation)};
  return {.failure = Warning{"not-converged",
                             std::format("The run reached its limit of {} steps while the source was still on, so the "
                                         "fields have not died out. Allow more steps.",
                                         simulation.step())}};
}

/// Tests that double their distance watch for divergence; only the last few are close enough to estimate the error.
Index next_of_fixed_steps(Index step, Index limit, const Convergence& convergence) {
  Index next = limit;
  for (int test = 1;; ++test) {
    const double ratio = test < convergence.tests_needed ? convergence.spacing : 2;
    const Index earlier =
        whole_passes(std::min(static_cast<double>(next) / ratio, static_cast<double>(next) - closest_tests));
    if (earlier <= step) return next;
    next = earlier;
  }
}

Warning shortfall(Simulation& simulation, const Study& study, double error, double energy) {
  const std::string state = std::format(
      "{}, and the energy is at {:.0f} dB of its peak",
      std::isfinite(error)
          ? std::format("the results are uncertain by {:.2g}, against a tolerance of {:g}", error, study.tolerance)
          : "the error of the results cannot be estimated",
      decibels(energy / simulation.peak_energy()));
  const std::string& stage = simulation.excitation().stage;
  if (study.steps) {
    return {"not-converged", std::format("After the {} steps that study.steps allows ({}), {}. Raise study.steps, or "
                                         "remove it to run until the results converge.",
                                         simulation.step(), stage, state)};
  }
  return {"stalled",
          std::format("The run was given up after {} steps ({}), because the fields hardly decay: {}. A mode of very "
                      "high Q, or static charge, is trapped near {}. Give the model its real losses, raise "
                      "study.tolerance, or set study.steps to choose the length of the run.",
                      simulation.step(), stage, state, simulation.describe_peak())};
}

Outcome converge(Simulation& simulation, const Model& model, const Band& band, const Convergence& convergence) {
  const Study& study = model.study;
  const Index limit = study.steps.value_or(never);
  const auto source = static_cast<double>(*simulation.excitation().source_steps);
  require_pulse_in_reach(study, band, source);
  const double crossing = crossing_steps(model, band, simulation.timestep());
  // No run is given up before it has used its patience, nor while it is forecast to end within 25 times that.
  const double period = 1 / (band.to * simulation.timestep());
  const double patience = std::max({std::min(1000 * period, 2e5), 4 * source, 30 * crossing});
  const double longest = 25 * patience;

  double expected_end = study.steps ? static_cast<double>(limit) : 4 * (source + crossing);
  if (!run_source(simulation, limit, expected_end, [&] { simulation.energy(); })) return end_during_source(simulation);
  DecayForecast error_forecast;
  DecayForecast energy_forecast;
  while (true) {
    const double energy = simulation.energy();
    const double error = convergence.remaining_error(energy);
    const auto step = static_cast<double>(simulation.step());
    Outcome outcome{.error = std::isfinite(error) ? std::optional(error) : std::nullopt};
    bool give_up = simulation.step() >= limit;
    if (!study.steps) {
      error_forecast.add(simulation.step(), error);
      energy_forecast.add(simulation.step(), std::sqrt(energy));
      // The error may stay level while a pulse travels or a resonator rings; in the end it falls with the fields.
      const double forecast = std::min(
          error_forecast.step_of(study.tolerance).value_or(infinite),
          energy_forecast.step_of(std::sqrt(energy) * study.tolerance / std::min(error, 1.0)).value_or(infinite));
      expected_end = std::isfinite(forecast) ? std::min(forecast, longest) : std::max(expected_end, 2 * step);
      give_up = step >= longest || (step >= patience && forecast > longest);
    }
    if (error <= study.tolerance && (give_up || !study.steps)) return outcome;
    if (give_up) return {outcome.error, shortfall(simulation, study, error, energy)};
    const Index next = study.steps ? next_of_fixed_steps(simulation.step(), limit, convergence)
                                   : whole_passes(std::max(step * convergence.spacing, step + closest_tests));
    if (!simulation.advance_to(next, expected_end)) return {outcome.error, cancellation(simulation)};
  }
}

/// The rules of a model with its own signal, in the energy measure that such models are written for.
class OwnLimits {
 public:
  OwnLimits(Simulation& simulation, const Model& model)
      : simulation_(simulation), limits_(model.time_domain), limit_(model.study.steps.value_or(never)) {
    if (limits_.end_time) {
      limit_ =
          std::min(limit_, static_cast<Index>(std::min(std::ceil(*limits_.end_time / simulation.timestep()), 1e18)));
    }
    died_out_ = std::pow(model.study.tolerance, 2);
    goal_ = limits_.end_energy.value_or(limit_ == never ? died_out_ : 0);
    expected_end_ = static_cast<double>(limit_);
  }

  Outcome run() {
    if (const std::optional<Index> source = simulation_.excitation().source_steps) {
      // A limit far beyond the source is only a safeguard, and says nothing of when the run will end.
      if (goal_ > reachable) expected_end_ = std::min(expected_end_, 5.0 * static_cast<double>(*source));
      if (!run_source(simulation_, limit_, expected_end_, [&] { measure(); })) return end_during_source(simulation_);
    } else {
      simulation_.advance_to(std::min(whole_passes(closest_tests), limit_), expected_end_);
    }
    while (true) {
      const double left = limits_.signal->period ? change_over_a_period() : share_left();
      Outcome outcome{.error = std::sqrt(left)};
      if (left < goal_ && (limits_.signal->period || source_is_quiet())) return outcome;
      if (simulation_.cancelled()) return {outcome.error, cancellation(simulation_)};
      if (simulation_.step() >= limit_) return at_limit(left);
      simulation_.advance_to(next_test(left), expected_end_);
    }
  }

 private:
  /// Single precision leaves about this share of the energy behind.
  static constexpr double reachable = 1e-14;

  double measure() {
    const double energy = simulation_.stepper().energy(EnergyMeasure::edge_integrals);
    // This measure also rises as a wave passes into smaller cells, so a rise only calls for a closer look.
    if (!std::isfinite(energy) || (last_ && energy > 2 * *last_)) {
      simulation_.require_bounded_fields();
      simulation_.energy();
    }
    if (simulation_.source_has_ended() || !simulation_.excitation().source_steps)
      last_ = std::min(energy, last_.value_or(energy));
    peak_ = std::max(peak_, energy);
    return energy;
  }

  double share_left() {
    const double energy = measure();
    return peak_ > 0 ? energy / peak_ : 1;
  }

  double change_over_a_period() {
    const auto period = static_cast<Index>(std::round(*limits_.signal->period / simulation_.timestep()));
    const double before = measure();
    const Index end = simulation_.step() + period;
    if (!simulation_.advance_to(std::min(end, limit_), expected_end_) || end > limit_) return last_change_;
    const double after = measure();
    return last_change_ = after > 0 ? std::abs(after - before) / after : 1;
  }

  /// An endless signal may be a pulse in all but name, or a train of them: it must stay quiet for as long again.
  [[nodiscard]] bool source_is_quiet() const {
    if (simulation_.source_has_ended()) return true;
    constexpr Index samples = 1009;
    const Index step = simulation_.step();
    Vec2 largest{};
    for (Index i = 0; i < samples; ++i) {
      for (const int later : {0, 1}) {
        const Index at = later * step + i * step / samples;
        if (at >= limit_) continue;
        largest[later] =
            std::max(largest[later], std::abs(limits_.signal->sample(at, simulation_.timestep(), Field::electric)));
      }
    }
    return largest[1] <= std::sqrt(goal_) * largest[0];
  }

  /// Goes most of the way to where the goal should be met, but no more than half as far again.
  Index next_test(double left) {
    const auto step = static_cast<double>(simulation_.step());
    forecast_.add(simulation_.step(), left);
    const double end = goal_ > 0 ? forecast_.step_of(goal_).value_or(goal_ > reachable ? step : infinite) : infinite;
    if (goal_ > reachable) expected_end_ = std::min(static_cast<double>(limit_), std::clamp(end, step, 20 * step));
    const bool peak_may_come = !simulation_.excitation().source_steps && left > 0.1;
    const double stride = std::clamp(0.7 * (end - step), 0.04 * step, (peak_may_come ? 0.15 : 0.5) * step);
    return std::min(limit_, whole_passes(step + std::max(stride, closest_tests)));
  }

  [[nodiscard]] Outcome at_limit(double left) const {
    if (left <= died_out_) return {std::sqrt(left)};
    const std::string state =
        limits_.signal->period
            ? std::format("settled: their energy still changes by {:.2g} of itself in a period", left)
            : std::format("died out: their energy is at {:.1f} dB of its peak", decibels(left));
    return {
        std::sqrt(left),
        Warning{"not-converged", std::format("The run reached its limit of {} steps before the fields had {}. Allow "
                                             "more steps if you need the rest of the signals.",
                                             simulation_.step(), state)}};
  }

  Simulation& simulation_;
  const TimeDomain& limits_;
  Index limit_;
  double died_out_ = 0;  ///< The share of the peak energy below which a run at its limit has still converged.
  double goal_ = 0;      ///< The share that ends the run.
  double expected_end_ = 0;
  double peak_ = 0;
  std::optional<double> last_;
  double last_change_ = 1;
  DecayForecast forecast_;
};

}  // namespace

void record(const Outcome& outcome, Results& results) {
  if (outcome.error) results.run.error_estimate = std::max(*outcome.error, results.run.error_estimate.value_or(0));
  if (!outcome.failure) return;
  results.run.converged = false;
  results.warnings.push_back(*outcome.failure);
}

Warning cancellation(const Simulation& simulation) {
  return {"stopped", std::format("The run was stopped at step {}, before it had converged.", simulation.step())};
}

void require_pulse_in_reach(const Study& study, const Band& band, double pulse_steps) {
  constexpr double most_steps = 1e9;
  if (study.steps || pulse_steps <= most_steps) return;
  throw InputError(study.origin,
                   std::format("a band that ends at {} is too low for cells this small: the pulse alone would take "
                               "{:.2g} steps.\nCheck the frequencies. A bare number is in Hz, so write \"2.4 GHz\".",
                               with_prefix(band.to, Dimension::frequency), pulse_steps));
}

double crossing_steps(const Model& model, const Band& band, double timestep) {
  const Box& box = *model.domain.box;
  const double diagonal = std::hypot(box.to[0] - box.from[0], box.to[1] - box.from[1], box.to[2] - box.from[2]);
  return diagonal * largest_index(model, band.to) / (speed_of_light * timestep);
}

double error_in_flight(double share_of_energy, double crossings) {
  return crossings < 20 || share_of_energy > 0.05 ? std::sqrt(share_of_energy) : 0;
}

double error_beside_ringing(double share_of_energy, double late_share, double crossings) {
  return crossings >= 5 && share_of_energy < 100 * late_share ? 0 : error_in_flight(share_of_energy, crossings);
}

Outcome run_to_tolerance(Simulation& simulation, Excitation excitation, const Model& model, const Band& band,
                         const Convergence& convergence) {
  simulation.start(std::move(excitation));
  Outcome outcome = converge(simulation, model, band, convergence);
  simulation.finish();
  return outcome;
}

Outcome run_to_limits(Simulation& simulation, Excitation excitation, const Model& model) {
  simulation.start(std::move(excitation));
  Outcome outcome = OwnLimits(simulation, model).run();
  simulation.finish();
  return outcome;
}

}  // namespace fieldfare::fdtd
