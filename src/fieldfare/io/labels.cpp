#include "fieldfare/io/labels.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/units.hpp"

namespace fieldfare::io {
namespace {

template <auto member>
std::optional<double> member_of(const Pattern& pattern) {
  return pattern.*member;
}

}  // namespace

std::string s_label(const SParameters& network, std::size_t to, std::size_t from, char symbol) {
  std::size_t pairs = 0;
  while (pairs < network.ports.size() && network.ports[pairs].ends_with(differential_suffix)) ++pairs;
  const auto mode = [&](std::size_t row) { return pairs == 0 ? "" : row < pairs ? "d" : row < 2 * pairs ? "c" : "s"; };
  const auto number = [&](std::size_t row) { return 1 + (row < pairs ? row : row - pairs); };
  return std::format("{}{}{}{}{}{}", symbol, mode(to), mode(from), number(to),
                     network.ports.size() - pairs < 10 ? "" : "_", number(from));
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

double power_decibels(double power) { return 10 * std::log10(power); }
double degrees(double radians) { return radians * 180 / pi; }

Complex input_impedance(Complex reflection, Complex reference) {
  return reference * (1.0 + reflection) / (1.0 - reflection);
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

std::string celsius(double kelvin) {
  return std::format("{:.6g} degC", std::round(find_unit("degC")->from_si(kelvin) * 1e6) / 1e6 + 0.0);
}

double energy_share(const Results& results, const RegionEnergy& region, std::size_t terminal) {
  double all = 0;
  for (const RegionEnergy& other : results.energies) all += other.energy[terminal];
  return region.energy[terminal] / all;
}

std::string_view name(Precision precision) { return precision == Precision::float32 ? "single" : "double"; }

bool PatternFigure::is_in(std::span<const FarField> fields) const {
  return std::ranges::any_of(fields, [&](const FarField& field) {
    return std::ranges::any_of(field.patterns, [&](const Pattern& pattern) { return of(pattern).has_value(); });
  });
}

std::span<const PatternFigure> pattern_figures() {
  constexpr std::string_view port = "an s-parameters study", wave = "a scattering study";
  static constexpr PatternFigure figures[] = {
      {.name = "directivity", .of = member_of<&Pattern::directivity>, .follows_pattern = true},
      {.name = "gain", .of = member_of<&Pattern::gain>, .needs = port, .follows_pattern = true},
      {.name = "realized_gain", .of = member_of<&Pattern::realized_gain>, .needs = port, .follows_pattern = true},
      {.name = "radiation_efficiency", .of = member_of<&Pattern::radiation_efficiency>, .needs = port},
      {.name = "total_efficiency", .of = member_of<&Pattern::total_efficiency>, .needs = port},
      {.name = "axial_ratio", .of = member_of<&Pattern::axial_ratio>, .power = false},
      {.name = "radiated_power", .of = member_of<&Pattern::radiated_power>, .unit = "W"},
      {.name = "backscatter", .of = member_of<&Pattern::backscatter>, .unit = "m2", .needs = wave},
      {.name = "scattering_cross_section",
       .of = member_of<&Pattern::scattering_cross_section>,
       .unit = "m2",
       .needs = wave}};
  return figures;
}

}  // namespace fieldfare::io
