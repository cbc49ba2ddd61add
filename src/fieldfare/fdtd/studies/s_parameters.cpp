#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/fdtd/studies/stopping.hpp"
#include "fieldfare/fdtd/studies/studies.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"
#include "fieldfare/post/network.hpp"

namespace fieldfare::fdtd {
namespace {

/// A model far smaller than the wavelength answers a short pulse just as well as a long one, and much sooner.
Band pulse_band(const Model& model, const Band& band, double timestep) {
  constexpr double crossings_in_a_period = 5;
  const double small_up_to = 1 / (crossings_in_a_period * crossing_steps(model, band, timestep) * timestep);
  return small_up_to > band.to && model.monitors.empty() ? Band{0, small_up_to} : band;
}

/// Reads a column of S from the running Fourier sums of the ports' voltages.
class PortSpectra {
 public:
  PortSpectra(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band)
      : model_(model), ports_(discretisation.ports), frequencies_(lift_from_zero(model.study.frequencies, band)) {
    for (const PlacedPort& port : ports_) {
      Probe& probe = discretisation.scheme.probes[port.voltage];
      probe.interval = probe.fourier_interval = pulse.fourier_interval();
      probe.frequencies = frequencies_;
      probe.frequencies.push_back(0);
    }
    for (const double frequency : frequencies_) {
      per_pulse_.push_back(std::cos(pi * frequency * discretisation.scheme.timestep) / pulse.spectrum(frequency));
    }
  }

  /// As [frequency][to].
  [[nodiscard]] std::vector<Complex> column(std::size_t from, double time,
                                            const std::vector<Recording>& recordings) const {
    const double source = one_watt_source(model_.ports[from]);
    const double incident = power_waves(source, 0, model_.ports[from].impedance).incident.real();
    std::vector<Complex> column;
    column.reserve(frequencies_.size() * ports_.size());
    for (std::size_t f = 0; f < frequencies_.size(); ++f) {
      const Complex now = std::polar(1.0, -2 * pi * frequencies_[f] * time);
      for (std::size_t to = 0; to < ports_.size(); ++to) {
        // The whole voltage has no area, like the pulse. So the area of the tail still to come is known, and adding it
        // keeps the lowest frequencies accurate, where the pulse has almost no strength.
        const std::vector<Complex>& sums = recordings[ports_[to].voltage].spectrum;
        const Complex voltage = (sums[f] - sums.back().real() * now) * per_pulse_[f];
        column.push_back(power_waves(to == from ? source : 0, voltage, model_.ports[to].impedance).outgoing / incident);
      }
    }
    return column;
  }

 private:
  const Model& model_;
  const std::vector<PlacedPort>& ports_;
  std::vector<double> frequencies_;
  std::vector<Complex> per_pulse_;  ///< Also takes the mean of two successive voltages, as the port's resistor does.
};

SParameters empty_network(const Model& model) {
  std::vector<std::string> names;
  std::vector<double> resistances;
  for (const Port& port : model.ports) {
    names.push_back(port.name);
    resistances.push_back(port.impedance);
  }
  return unknown_network(model.study.frequencies, std::move(names), resistances);
}

void store_column(const std::vector<Complex>& column, std::size_t from, SParameters& network) {
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    for (std::size_t to = 0; to < network.ports.size(); ++to) {
      const Complex value = column[f * network.ports.size() + to];
      network.values[network.index(f, to, from)] = network.frequencies[f] > 0 ? value : value.real();
    }
  }
}

}  // namespace

void solve_s_parameters(Problem& problem, Results& results) {
  const Model& model = problem.model;
  Discretisation& discretisation = problem.discretisation;
  const double timestep = discretisation.scheme.timestep;
  const Band band = pulse_band(model, study_band(model), timestep);
  const Pulse pulse(band, timestep);
  const PortSpectra spectra(model, discretisation, pulse, band);
  Monitors monitors(model, discretisation, pulse, band);
  Simulation simulation(model, discretisation.scheme, problem.options, problem.progress);

  const double crossing = crossing_steps(model, band, timestep);
  const double incident_energy = 2 * pulse.energy();  // The pulse peaks at twice the 1 W of a sine of its height.
  const auto runs = std::ranges::count_if(model.ports, &Port::excite);
  SParameters network = empty_network(model);
  std::ptrdiff_t run = 0;
  for (std::size_t from = 0; from < model.ports.size() && !simulation.cancelled(); ++from) {
    if (!model.ports[from].excite) continue;
    Excitation excitation{fmt::format("port {} of {}", run + 1, runs), discretisation.waveforms, pulse.steps(),
                          1.0 / static_cast<double>(runs - run)};
    ++run;
    excitation.waveforms[discretisation.ports[from].waveform] = pulse.waveform(one_watt_source(model.ports[from]));

    SpectrumHistory history;
    monitors.restart();
    const auto remaining_error = [&](double energy) {
      const std::vector<Recording>& recordings = simulation.stepper().recordings();
      history.add(simulation.time(), spectra.column(from, simulation.time(), recordings));
      const double crossings = static_cast<double>(simulation.step() - pulse.steps()) / crossing;
      return std::max({history.remaining_error(), monitors.remaining_error(simulation.time(), simulation.stepper()),
                       error_in_flight(energy / incident_energy, crossings)});
    };
    record(run_to_tolerance(simulation, std::move(excitation), model, band, {remaining_error}), results);

    const std::vector<Recording>& recordings = simulation.stepper().recordings();
    store_column(spectra.column(from, simulation.time(), recordings), from, network);
    monitors.collect(simulation.stepper(), results, model.ports[from].name);
  }
  simulation.summarise(results);
  for (Warning& warning : check_network(network, model.study.tolerance)) results.warnings.push_back(std::move(warning));
  results.s_parameters = std::move(network);
}

}  // namespace fieldfare::fdtd
