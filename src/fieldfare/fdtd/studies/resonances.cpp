#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"
#include "fieldfare/fdtd/grid/domain.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/studies/generic_edges.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/post/harmonic_inversion.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr int listeners = 36;
constexpr int drives_a_run = 18;
constexpr int most_runs = 13;  ///< One more than the twelve modes of a cube that share a frequency.
/// Single precision resolves decay only so far: a Q above this is held to the tolerance that this Q would be.
constexpr double highest_exact_q = 2e4;

/// Towards an open wall, modes cling to the shapes. Points spread over all the air could miss a cavity among those.
NodeBox nodes_with_modes(const Model& model) {
  constexpr int margin = 1;
  const YeeGrid grid(model);
  const NodeBox contents = grid.nearest(bounds_of_contents(model));
  NodeBox nodes = grid.nearest(grid.domain());
  for (int axis = 0; axis < 3 && !model.shapes.empty(); ++axis) {
    if (absorbs(model.domain.walls[axis][0]))
      nodes.first[axis] = std::max(nodes.first[axis], contents.first[axis] - margin);
    if (absorbs(model.domain.walls[axis][1]))
      nodes.last[axis] = std::min(nodes.last[axis], contents.last[axis] + margin);
  }
  return nodes;
}

/// Modes that share a frequency ring as one in any single run, so each run strikes the model in other places, and
/// runs are added until one shows no further mode.
class ModeSearch {
 public:
  ModeSearch(const Problem& problem, const Band& band)
      : model_(problem.model),
        discretisation_(problem.discretisation),
        band_(band),
        pulse_(band, discretisation_.scheme.timestep),
        monitors_(model_, discretisation_, pulse_, band),
        first_listener_(discretisation_.scheme.probes.size()),
        first_strike_(std::ssize(discretisation_.waveforms)),
        simulation_(model_, add_generic_edges(), problem.options, problem.progress) {}

  /// Adds its steps and the traces of its monitors to the results.
  Outcome run(Index least_steps, Results& results) {
    Harmonics harmonics;
    const auto remaining_error = [&](double /*energy*/) {
      if (simulation_.step() < least_steps) return std::numeric_limits<double>::infinity();
      if (ringing_.runs.empty()) ringing_.driven_level = typical_peak();
      ringing_.runs = {listen()};
      harmonics = find_harmonics(ringing_, band_, model_.study.count);
      const double crossings = static_cast<double>(simulation_.step() - pulse_.steps()) /
                               crossing_steps(model_, band_, simulation_.timestep());
      return crossings < 2 ? std::numeric_limits<double>::infinity() : error_of(harmonics);
    };
    Outcome outcome = run_to_tolerance(simulation_, strike(0), model_, band_, {remaining_error, 1.4, 1});
    results.traces.clear();
    monitors_.collect(monitors_.read(simulation_.stepper()), results);
    found_ = harmonics.found;

    const Index steps = simulation_.step();
    const bool repeats = model_.dipoles.empty() && std::isfinite(error_of(harmonics));
    for (int run = 1; repeats && run < most_runs && largest_cluster() >= run; ++run) {
      simulation_.start(strike(run));
      const bool whole = simulation_.advance_to(steps, static_cast<double>(steps));
      simulation_.finish();
      if (!whole) {
        outcome.failure = cancellation(simulation_);
        break;
      }
      ringing_.runs.push_back(listen());
      harmonics = find_harmonics(ringing_, band_, model_.study.count);
      found_ = harmonics.found;
      outcome.error = std::min(error_of(harmonics), 1.0);
      if (outcome.error <= model_.study.tolerance) outcome.failure.reset();
    }
    simulation_.summarise(results);
    return outcome;
  }

  /// Of each run.
  [[nodiscard]] Index steps() const { return simulation_.step(); }

  [[nodiscard]] std::vector<Mode> modes() const {
    std::vector<Mode> modes;
    for (const Harmonic& harmonic : found_) {
      // A mode that keeps clear of all loss has no Q either.
      const bool decays = !discretisation_.lossless && harmonic.decay > 3 * harmonic.error &&
                          harmonic.decay > pi * harmonic.frequency * 1e-8;
      modes.push_back(
          {harmonic.frequency, decays ? std::optional(pi * harmonic.frequency / harmonic.decay) : std::nullopt});
    }
    return modes;
  }

 private:
  const Scheme& add_generic_edges() {
    Scheme& scheme = discretisation_.scheme;
    for (const PlacedPort& port : discretisation_.ports)
      scheme.probes[port.voltage].interval = pulse_.nyquist_interval();
    const NodeBox nodes = nodes_with_modes(model_);
    for (const Term& term : generic_edges(scheme, nodes, listeners, 0)) {
      scheme.probes.push_back({.terms = {{term.edge, 1 / term.weight}}, .interval = pulse_.nyquist_interval()});
    }
    if (scheme.probes.size() == first_listener_) {
      throw InputError(model_.domain.origin,
                       "the domain is filled with metal, so it has no modes.\nCheck the order of "
                       "the shapes: of two that overlap, the later wins.");
    }
    for (int run = 0; run < most_runs && model_.dipoles.empty(); ++run) {
      for (const Term& term : generic_edges(scheme, nodes, drives_a_run, run + 1)) {
        scheme.drives.push_back({term.edge, term.weight, static_cast<int>(first_strike_) + run});
      }
    }
    ringing_.interval = pulse_.nyquist_interval() * scheme.timestep;
    return scheme;
  }

  [[nodiscard]] Excitation strike(int run) const {
    Excitation excitation{std::format("modes, run {}", run + 1), discretisation_.waveforms, pulse_.steps(),
                          model_.dipoles.empty() ? 0.5 : 1};
    for (const int dipole : discretisation_.dipoles) excitation.waveforms[dipole] = pulse_.waveform(1);
    excitation.waveforms.resize(first_strike_ + most_runs);
    excitation.waveforms[first_strike_ + run] = pulse_.waveform(1);
    return excitation;
  }

  /// The median of the listeners' peaks, since one beside a source hears far more than the rest.
  double typical_peak() {
    std::vector<double> peaks;
    for (const Recording& recording : std::span(simulation_.stepper().recordings()).subspan(first_listener_)) {
      double& peak = peaks.emplace_back();
      for (const double sample : recording.samples) peak = std::max(peak, std::abs(sample));
    }
    std::ranges::sort(peaks);
    return peaks[peaks.size() / 2];
  }

  /// What the listeners have heard since the pulse.
  std::vector<std::vector<double>> listen() {
    const std::vector<Recording>& recordings = simulation_.stepper().recordings();
    const Index first = divide_up<Index>(pulse_.steps(), pulse_.nyquist_interval());
    std::vector<std::vector<double>> channels;
    for (const Recording& recording : std::span(recordings).subspan(first_listener_)) {
      channels.emplace_back(recording.samples.begin() + std::min(first, std::ssize(recording.samples)),
                            recording.samples.end());
    }
    return channels;
  }

  /// The largest relative error of a frequency or a Q. More time cannot improve a mode that has died away.
  [[nodiscard]] double error_of(const Harmonics& harmonics) const {
    if (!harmonics.complete) return std::numeric_limits<double>::infinity();
    double error = 0;
    for (const Harmonic& harmonic : harmonics.found) {
      const double omega = 2 * pi * harmonic.frequency;
      const bool only_frequency = discretisation_.lossless || harmonic.decay * duration() > 10;
      error = std::max(
          error, harmonic.error / (only_frequency ? omega : std::max(harmonic.decay, omega / (2 * highest_exact_q))));
    }
    return error;
  }

  [[nodiscard]] double duration() const { return ringing_.interval * static_cast<double>(ringing_.runs[0][0].size()); }

  /// The most modes that lie too close for one run to be sure of parting them.
  [[nodiscard]] std::ptrdiff_t largest_cluster() const {
    std::ptrdiff_t largest = 0;
    for (auto first = found_.begin(); first != found_.end(); ++first) {
      const auto end = std::ranges::upper_bound(found_, first->frequency + 0.02 / duration(), {}, &Harmonic::frequency);
      largest = std::max(largest, end - first);
    }
    return largest;
  }

  const Model& model_;
  Discretisation discretisation_;
  Band band_;
  Pulse pulse_;
  Monitors monitors_;
  std::size_t first_listener_;  ///< Among the probes.
  Index first_strike_;          ///< Among the waveforms.
  Ringing ringing_;
  Simulation simulation_;
  std::vector<Harmonic> found_;
};

/// The first run is only as long as it needs to be by itself. If the later ones then leave doubt, all are made longer.
Outcome search_band(const Problem& problem, const Band& band, Results& results) {
  constexpr int most_attempts = 3;
  const Study& study = problem.model.study;
  Index least_steps = 0;
  for (int attempt = 1;; ++attempt) {
    ModeSearch search(problem, band);
    Outcome outcome = search.run(least_steps, results);
    results.modes = search.modes();
    if (outcome.failure || outcome.error <= study.tolerance || study.steps || attempt == most_attempts) return outcome;
    least_steps = 2 * search.steps();
  }
}

std::string hertz(double frequency) { return with_prefix(frequency, Dimension::frequency); }

/// Losses are fitted over the study's band, and are wrong beyond it.
void refit_losses(Problem& problem, const Band& band) {
  Model wider = problem.model;
  wider.study.frequencies = {band.from, band.to};
  problem.discretisation = discretise(wider, Device::cpu(problem.options.device.threads()).threads());
}

bool has_fitted_loss(const Model& model) {
  return std::ranges::any_of(model.materials | std::views::values, [&](const Material& material) {
    return material.loss_tangent > 0 ||
           (!material.perfect_conductor && is_surface_conductor(material, model.study.frequencies.back()));
  });
}

void report_low_mode(const Model& model, Results& results) {
  const Mode& lowest = results.modes->front();
  if (!lowest.q || lowest.frequency >= loss_band(model)->from / 1.1 || !has_fitted_loss(model)) return;
  results.warnings.push_back(
      {"loss-fit",
       std::format("The mode at {} lies so far below the top of the band that the fit of the losses does not "
                   "reach it, so its Q is unsure. Let study.frequencies start just below it.",
                   hertz(lowest.frequency))});
}

}  // namespace

void solve_resonances(Problem& problem, Results& results) {
  constexpr double widening = 1.3;
  constexpr int most_widenings = 3;  // The grid was made for the first band, and then has under half its resolution.
  const Study& study = problem.model.study;
  const Band asked{study.frequencies.front(), study.frequencies.back()};
  Band band = asked;
  Outcome outcome;
  for (int widenings = 0;; ++widenings, band.to *= widening) {
    if (widenings > 0 && !problem.discretisation.lossless) refit_losses(problem, band);
    outcome = search_band(problem, band, results);
    if (outcome.failure || std::ssize(*results.modes) >= study.count.value_or(0) || widenings == most_widenings) break;
  }
  if (!outcome.failure && outcome.error > study.tolerance) {
    outcome.failure = {"not-converged",
                       std::format("Close modes are uncertain by {:.2g}, against a tolerance of {:g}. Set "
                                   "study.steps to run for longer, or narrow the band.",
                                   *outcome.error, study.tolerance)};
  }
  record(outcome, results);

  const std::vector<Mode>& modes = *results.modes;
  if (!outcome.failure && std::ssize(modes) < study.count.value_or(1)) {
    results.warnings.push_back({"few-modes", std::format("{} modes were found from {} to {}. To look higher, give "
                                                         "study.frequencies a higher end.",
                                                         modes.size(), hertz(band.from), hertz(band.to))});
  }
  if (!modes.empty()) report_low_mode(problem.model, results);
  if (!modes.empty() && modes.back().frequency > widening * asked.to) {
    results.warnings.push_back(
        {"coarse-grid", std::format("The grid was made for frequencies up to {0}, so it is coarse "
                                    "for the mode at {1}. Let study.frequencies reach {1}.",
                                    hertz(asked.to), hertz(modes.back().frequency))});
  }
}

}  // namespace fieldfare::fdtd
