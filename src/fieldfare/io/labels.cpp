#include "fieldfare/io/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fieldfare::io {

std::string s_label(const SParameters& network, std::size_t to, std::size_t from) {
  return fmt::format("S{}{}{}", to + 1, network.ports.size() < 10 ? "" : "_", from + 1);
}

std::vector<Complex> s_curve(const SParameters& network, std::size_t to, std::size_t from) {
  std::vector<Complex> curve(network.frequencies.size());
  for (std::size_t f = 0; f < curve.size(); ++f) curve[f] = network.values[network.index(f, to, from)];
  return curve;
}

std::vector<std::size_t> excited_ports(const SParameters& network) {
  const auto known = [](Complex value) { return !std::isnan(value.real()); };
  std::vector<std::size_t> ports;
  for (std::size_t port = 0; port < network.ports.size(); ++port) {
    if (std::ranges::any_of(s_curve(network, port, port), known)) ports.push_back(port);
  }
  return ports;
}

double decibels(Complex amplitude) { return 20 * std::log10(std::abs(amplitude)); }

std::string trace_label(const Trace& trace) {
  return trace.excitation.empty() ? trace.name : trace.name + " from " + trace.excitation;
}

std::string_view unit_of(const Channel& channel) {
  if (channel.name.starts_with('E')) return "V/m";
  if (channel.name.starts_with('H')) return "A/m";
  if (channel.name == "voltage") return "V";
  return channel.name == "current" ? "A" : "relative";
}

std::vector<double> sample_times(const Channel& channel) {
  std::vector<double> times(channel.samples.size());
  for (std::size_t i = 0; i < times.size(); ++i)
    times[i] = channel.first_time + static_cast<double>(i) * channel.interval;
  return times;
}

std::string_view name(Precision precision) { return precision == Precision::float32 ? "single" : "double"; }

}  // namespace fieldfare::io
