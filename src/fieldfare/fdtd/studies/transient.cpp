#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/radiation/plane_wave.hpp"
#include "fieldfare/fdtd/studies/dumps.hpp"
#include "fieldfare/fdtd/studies/mode_probe.hpp"
#include "fieldfare/fdtd/studies/monitors.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"

namespace fieldfare::fdtd {
namespace {

/// One trace for each of the model's probes, in their order.
void collect_probes(const Problem& problem, const std::vector<ModeProbe>& mode_probes, Stepper& stepper,
                    Results& results) {
  const Discretisation& discretisation = problem.discretisation;
  const std::vector<Recording>& recordings = stepper.recordings();
  auto mode_probe = mode_probes.begin();
  auto edge_probe = discretisation.probes.begin();
  for (const FieldProbe& probe : problem.model.time_domain.probes) {
    results.traces.push_back(probe.matches_mode() ? (mode_probe++)->trace()
                                                  : read_trace(*edge_probe++, discretisation.scheme, recordings));
  }
}

void solve_own_signal(Problem& problem, Results& results) {
  const Model& model = problem.model;
  Discretisation& discretisation = problem.discretisation;
  place_plane_waves(model, discretisation, results.warnings);
  const YeeGrid grid(model);
  const Dumps dumps(model, grid, discretisation, problem.frames);
  std::vector<ModeProbe> mode_probes;
  for (const FieldProbe& probe : model.time_domain.probes) {
    if (probe.matches_mode()) mode_probes.emplace_back(model, probe, grid, discretisation.scheme, results.warnings);
  }

  ProgressSink progress;
  Simulation simulation(model, discretisation.scheme, problem.options, progress);
  Stepper& stepper = simulation.stepper();
  if (problem.progress) {
    progress = [&](Progress state) {
      state.timestep = simulation.timestep();
      state.energy = [&] { return stepper.energy(EnergyMeasure::edge_integrals); };
      return problem.progress(state);
    };
  }
  stepper.send_frames_to([&](int view, Index step, std::span<const float> values) {
    dumps.take(view, step, values);
    for (ModeProbe& probe : mode_probes) probe.take(view, values);
  });
  record(run_to_limits(simulation, {"transient", discretisation.waveforms, discretisation.signal_steps}, model),
         results);
  stepper.advance(1);  // The values at the end of the last step are recorded in the next.
  stepper.wait();
  collect_probes(problem, mode_probes, stepper, results);
  dumps.collect(stepper, results);
  simulation.summarise(results);
}

/// The samples of the pulse that go with those of an electric probe.
Channel pulse_channel(std::string name, const Pulse& pulse, double timestep, Index steps) {
  Channel channel{.name = std::move(name), .interval = pulse.trace_interval() * timestep};
  for (Index step = 0; step < steps; step += pulse.trace_interval()) {
    channel.samples.push_back(pulse.value(static_cast<double>(step) * timestep));
  }
  return channel;
}

Trace port_trace(const Port& port, const Channel& pulse, const Recording& recording) {
  Channel voltage{.name = "voltage", .interval = pulse.interval, .samples = recording.samples};
  Channel current{.name = "current", .interval = pulse.interval};
  const double source = port.excite ? one_watt_source(port) : 0;
  for (std::size_t i = 0; i < voltage.samples.size(); ++i) {
    current.samples.push_back((source * pulse.samples[i] - voltage.samples[i]) / port.impedance);
  }
  return {.name = port.name, .channels = {std::move(voltage), std::move(current)}};
}

/// How strong the signals of ports and monitors have lately been, against their peaks.
class SignalTails {
 public:
  explicit SignalTails(const Discretisation& discretisation) {
    for (const PlacedPort& port : discretisation.ports) channels_.push_back({port.voltage, 0, 1});
    for (std::size_t i = 0; i < discretisation.monitors.size(); ++i) {
      for (const PlacedProbe::Channel& channel : discretisation.monitors[i].channels) {
        channels_.push_back({channel.probe, i + 1, channel.field == Field::magnetic ? vacuum_impedance : 1});
      }
    }
    peaks_.resize(discretisation.monitors.size() + 1);
  }

  /// Over the last fifth of the run. The ports share one peak, and so do the components at a monitor.
  double largest(const std::vector<Recording>& recordings) {
    std::vector<double> tails(peaks_.size());
    for (Watched& channel : channels_) {
      const std::vector<double>& samples = recordings[channel.probe].samples;
      for (; channel.seen < samples.size(); ++channel.seen) {
        peaks_[channel.group] = std::max(peaks_[channel.group], channel.scale * std::abs(samples[channel.seen]));
      }
      for (std::size_t i = samples.size() * 4 / 5; i < samples.size(); ++i) {
        tails[channel.group] = std::max(tails[channel.group], channel.scale * std::abs(samples[i]));
      }
    }
    double largest = 0;
    for (std::size_t group = 0; group < peaks_.size(); ++group) {
      if (peaks_[group] > 0) largest = std::max(largest, tails[group] / peaks_[group]);
    }
    return largest;
  }

 private:
  struct Watched {
    int probe = 0;
    std::size_t group = 0;
    double scale = 1;
    std::size_t seen = 0;
  };
  std::vector<Watched> channels_;
  std::vector<double> peaks_;
};

void solve_pulse(Problem& problem, Results& results) {
  const Model& model = problem.model;
  Discretisation& discretisation = problem.discretisation;
  const double timestep = discretisation.scheme.timestep;
  const Band band = study_band(model);
  const Pulse pulse(band, timestep);
  Index source_steps = pulse.steps();
  for (const PlaneWave& wave : model.plane_waves)
    source_steps = std::max(source_steps, place_plane_wave(model, wave, pulse, discretisation).steps);
  Monitors monitors(model, discretisation, pulse, band);
  Excitation excitation{"transient", discretisation.waveforms, source_steps};
  for (const int dipole : discretisation.dipoles) excitation.waveforms[dipole] = pulse.waveform(1);
  for (std::size_t i = 0; i < model.ports.size(); ++i) {
    const PlacedPort& port = discretisation.ports[i];
    discretisation.scheme.probes[port.voltage].interval = pulse.trace_interval();
    if (model.ports[i].excite) excitation.waveforms[port.waveform] = pulse.waveform(one_watt_source(model.ports[i]));
  }
  Simulation simulation(model, discretisation.scheme, problem.options, problem.progress);

  SignalTails tails(discretisation);
  const double crossing = crossing_steps(model, band, timestep);
  const auto remaining_error = [&](double energy) {
    const std::vector<Recording>& recordings = simulation.stepper().recordings();
    const double of_spectra = monitors.remaining_error(simulation.time(), simulation.stepper());
    const double crossings = static_cast<double>(2 * simulation.step() - pulse.steps()) / (2 * crossing);
    if (crossings < 1) return std::numeric_limits<double>::infinity();
    return std::max(
        {of_spectra, tails.largest(recordings), error_in_flight(energy / simulation.peak_energy(), crossings)});
  };
  record(run_to_tolerance(simulation, std::move(excitation), model, band, {remaining_error}), results);

  const std::vector<Recording>& recordings = simulation.stepper().recordings();
  monitors.collect(monitors.read(simulation.stepper()), results);
  const Channel source = pulse_channel("signal", pulse, timestep, simulation.step());
  for (std::size_t i = 0; i < model.ports.size(); ++i) {
    results.traces.push_back(port_trace(model.ports[i], source, recordings[discretisation.ports[i].voltage]));
  }
  results.traces.push_back({.name = "pulse", .channels = {source}});
  simulation.summarise(results);
}

}  // namespace

void solve_transient(Problem& problem, Results& results) {
  if (problem.model.time_domain.signal) {
    solve_own_signal(problem, results);
  } else {
    solve_pulse(problem, results);
  }
}

}  // namespace fieldfare::fdtd
