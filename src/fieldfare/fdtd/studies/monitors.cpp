#include "fieldfare/fdtd/studies/monitors.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/studies/traces.hpp"

namespace fieldfare::fdtd {

bool has_monitors(const Model& model) {
  return !model.monitors.empty() || !model.field_monitors.empty() || !model.flux_monitors.empty() ||
         !model.far_fields.empty();
}

std::vector<double> Monitors::frequencies() const {
  std::vector<double> all;
  for (const PlacedProbe& monitor : discretisation_.monitors) {
    const std::vector<double>& own = discretisation_.scheme.probes[monitor.channels.front().probe].frequencies;
    all.insert(all.end(), own.begin(), own.end());
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

Monitors::Monitors(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band)
    : model_(model), discretisation_(discretisation), pulse_(pulse) {
  for (std::size_t i = 0; i < model.monitors.size(); ++i) {
    for (const PlacedProbe::Channel& channel : discretisation.monitors[i].channels) {
      Probe& probe = discretisation.scheme.probes[channel.probe];
      probe.interval = pulse.trace_interval();
      probe.frequencies = lift_from_zero(model.monitors[i].frequencies, band);
      probe.fourier_interval = pulse.fourier_interval();
    }
  }
}

std::vector<Trace> Monitors::traces(const std::vector<Recording>& recordings, const std::string& excitation) const {
  std::vector<Trace> traces;
  for (std::size_t i = 0; i < model_.monitors.size(); ++i) {
    Trace trace = read_trace(discretisation_.monitors[i], discretisation_.scheme, recordings);
    for (Channel& channel : trace.channels) {
      for (std::size_t f = 0; f < channel.spectrum.size(); ++f)
        channel.spectrum[f] /= pulse_.spectrum(trace.frequencies[f]);
    }
    trace.excitation = excitation;
    trace.frequencies = model_.monitors[i].frequencies;
    traces.push_back(std::move(trace));
  }
  return traces;
}

void Monitors::collect(Stepper& stepper, Results& results, const std::string& excitation,
                       const Acceptance& /*accepted*/, const Strength& /*strength*/) const {
  for (Trace& trace : traces(stepper.recordings(), excitation)) results.traces.push_back(std::move(trace));
}

double Monitors::remaining_error(double time, Stepper& stepper) {
  const std::vector<Recording>& recordings = stepper.recordings();
  // A field in a null or a shadow is judged against this share of the strongest, or it would never converge.
  constexpr double weakest = 1e-2;
  std::vector<Complex> values;
  std::vector<double> strengths;
  for (const PlacedProbe& monitor : discretisation_.monitors) {
    const std::vector<double>& frequencies = discretisation_.scheme.probes[monitor.channels.front().probe].frequencies;
    for (std::size_t f = 0; f < frequencies.size(); ++f) {
      const Complex per_source = 1.0 / pulse_.spectrum(frequencies[f]);
      double square = 0;
      for (const PlacedProbe::Channel& channel : monitor.channels) {
        const double to_volts = channel.field == Field::magnetic ? vacuum_impedance : 1;
        values.push_back(to_volts * per_source * recordings[channel.probe].spectrum[f]);
        square += std::norm(values.back());
      }
      strengths.resize(values.size(), std::sqrt(square));
    }
  }
  if (values.empty()) return 0;
  const double floor = weakest * std::ranges::max(strengths);
  for (double& strength : strengths) strength = floor > 0 ? 1 / std::max(strength, floor) : 0;
  history_.add(time, std::move(values));
  return history_.remaining_error(strengths);
}

}  // namespace fieldfare::fdtd
