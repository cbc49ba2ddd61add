#include "fieldfare/fdtd/studies/traces.hpp"

#include <algorithm>
#include <cmath>

namespace fieldfare::fdtd {

double one_watt_source(const Port& port) { return std::sqrt(8 * port.impedance); }

std::vector<double> lift_from_zero(std::vector<double> frequencies, const Band& band) {
  for (double& frequency : frequencies) frequency = std::max(frequency, 1e-6 * band.to);
  return frequencies;
}

std::vector<double> above_zero(std::vector<double> frequencies) {
  std::erase(frequencies, 0.0);
  return frequencies;
}

Trace read_trace(const PlacedProbe& probe, const Scheme& scheme, const std::vector<Recording>& recordings) {
  Trace trace{.name = probe.name, .first_node = probe.first_node, .last_node = probe.last_node};
  for (const PlacedProbe::Channel& channel : probe.channels) {
    const Probe& placed = scheme.probes[channel.probe];
    trace.frequencies = placed.frequencies;
    trace.channels.push_back({.name = channel.name,
                              .first_time = channel.field == Field::magnetic ? scheme.timestep / 2 : 0,
                              .interval = placed.interval * scheme.timestep,
                              .samples = recordings[channel.probe].samples,
                              .spectrum = recordings[channel.probe].spectrum});
  }
  return trace;
}

}  // namespace fieldfare::fdtd
