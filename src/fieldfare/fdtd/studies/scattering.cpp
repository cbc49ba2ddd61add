#include <algorithm>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/radiation/plane_wave.hpp"
#include "fieldfare/fdtd/studies/monitors.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"

namespace fieldfare::fdtd {
namespace {

/// With one of its waves, and with a far field if it names none. Point monitors take the study's frequencies by
/// default.
Model lit_by(Model model, const PlaneWave& wave) {
  model.plane_waves = {wave};
  for (PointMonitor& monitor : model.monitors) {
    if (monitor.frequencies.empty()) monitor.frequencies = above_zero(model.study.frequencies);
  }
  if (model.far_fields.empty() && has_far_field(model.domain))
    model.far_fields.push_back({.name = "far-field", .origin = model.study.origin});
  if (has_monitors(model)) return model;
  throw InputError(model.study.origin,
                   "the scattering study would record nothing: periodic or facing walls leave no far field, and there "
                   "is no monitor.\nAdd a flux or point monitor before the shapes and one behind them.");
}

/// The drives of one wave and the views of its monitors, in a scheme of their own.
struct Illumination {
  Illumination(const Problem& problem, const PlaneWave& wave)
      : model(lit_by(problem.model, wave)),
        discretisation(problem.discretisation),
        band(study_band(model)),
        pulse(band, discretisation.scheme.timestep),
        placed(place_plane_wave(model, wave, pulse, discretisation)),
        monitors(model, discretisation, pulse, band) {
    // Ports are only loads here.
    for (const PlacedPort& port : discretisation.ports)
      discretisation.scheme.probes[port.voltage].interval = pulse.trace_interval();
  }

  Model model;
  Discretisation discretisation;
  Band band;
  Pulse pulse;
  PlacedPlaneWave placed;
  Monitors monitors;
};

/// Returns false if the caller has cancelled.
bool run(Illumination& lit, const std::string& stage, const StepperOptions& options, const ProgressSink& progress,
         Results& results) {
  const Scheme& scheme = lit.discretisation.scheme;
  Simulation simulation(lit.model, scheme, options, progress);
  const double crossing = crossing_steps(lit.model, lit.band, scheme.timestep);
  const auto remaining_error = [&](double energy) {
    const double crossings = static_cast<double>(simulation.step() - lit.pulse.steps()) / crossing;
    return std::max(lit.monitors.remaining_error(simulation.time(), simulation.stepper()),
                    error_in_flight(energy / simulation.peak_energy(), crossings));
  };
  record(run_to_tolerance(simulation, {stage, lit.discretisation.waveforms, lit.placed.steps}, lit.model, lit.band,
                          {remaining_error}),
         results);
  const auto at_origin = [&](double frequency) { return std::polar(1.0, -2 * pi * frequency * lit.placed.delay); };
  lit.monitors.collect(lit.monitors.read(simulation.stepper()), results, lit.model.plane_waves.front().name, {},
                       at_origin);
  simulation.summarise(results);
  return !simulation.cancelled();
}

}  // namespace

void solve_scattering(Problem& problem, Results& results) {
  const std::vector<PlaneWave>& waves = problem.model.plane_waves;
  for (const PlaneWave& wave : waves) require_placeable(problem.model, wave, problem.discretisation.scheme);
  for (std::size_t i = 0; i < waves.size(); ++i) {
    const Stopwatch stopwatch;
    Illumination lit(problem, waves[i]);
    results.run.setup_seconds += stopwatch.seconds();
    const ProgressSink of_all_waves = [&](Progress progress) {
      progress.steps += results.grid ? results.grid->steps : 0;
      progress.done = (static_cast<double>(i) + progress.done) / static_cast<double>(waves.size());
      return problem.progress(progress);
    };
    const std::string stage = std::format("wave {} of {}", i + 1, waves.size());
    if (!run(lit, stage, problem.options, problem.progress ? of_all_waves : ProgressSink{}, results)) break;
  }
}

}  // namespace fieldfare::fdtd
