#include "fieldfare/post/network.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "fieldfare/base/units.hpp"

namespace fieldfare {
namespace {

std::vector<std::size_t> known_columns(const SParameters& network) {
  std::vector<std::size_t> columns;
  if (network.frequencies.empty()) return columns;
  for (std::size_t from = 0; from < network.ports.size(); ++from) {
    if (!std::isnan(network.values[network.index(0, 0, from)].real())) columns.push_back(from);
  }
  return columns;
}

/// The largest singular value of the known columns, by power iteration from the strongest of them. It is approached
/// from below, so a passive network is never accused.
double largest_gain(const SParameters& network, std::size_t frequency, const std::vector<std::size_t>& columns) {
  constexpr int iterations = 12;
  const auto entry = [&](std::size_t to, std::size_t from) {
    return network.values[network.index(frequency, to, from)];
  };
  std::vector<Complex> outgoing(network.ports.size());
  double power = 0;
  for (const std::size_t from : columns) {
    double sum = 0;
    for (std::size_t to = 0; to < outgoing.size(); ++to) sum += std::norm(entry(to, from));
    if (sum <= power) continue;
    power = sum;
    for (std::size_t to = 0; to < outgoing.size(); ++to) outgoing[to] = entry(to, from);
  }
  std::vector<Complex> incident(columns.size());
  for (int iteration = 0; iteration < iterations && power > 0; ++iteration) {
    double incident_power = 0;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      incident[column] = 0;
      for (std::size_t to = 0; to < outgoing.size(); ++to) {
        incident[column] += std::conj(entry(to, columns[column])) * outgoing[to];
      }
      incident_power += std::norm(incident[column]);
    }
    power = 0;
    for (std::size_t to = 0; to < outgoing.size(); ++to) {
      outgoing[to] = 0;
      for (std::size_t column = 0; column < columns.size(); ++column) {
        outgoing[to] += entry(to, columns[column]) * incident[column] / std::sqrt(incident_power);
      }
      power += std::norm(outgoing[to]);
    }
  }
  return std::sqrt(power);
}

std::string hertz(double frequency) { return with_prefix(frequency, Dimension::frequency); }

std::optional<Warning> check_passivity(const SParameters& network, double tolerance) {
  const std::vector<std::size_t> columns = known_columns(network);
  // The norm of a matrix of errors is at most the root of the number of entries times the largest.
  double worst = 1 + tolerance * std::sqrt(static_cast<double>(columns.size() * network.ports.size()));
  std::optional<Warning> warning;
  for (std::size_t frequency = 0; frequency < network.frequencies.size(); ++frequency) {
    const double gain = largest_gain(network, frequency, columns);
    if (gain <= worst) continue;
    worst = gain;
    warning = {"not-passive", fmt::format("The S-parameters are not passive: at {} up to {:.2f}% more power comes out "
                                          "than goes in. Run for longer, with a smaller study.tolerance or more steps.",
                                          hertz(network.frequencies[frequency]), 100 * (gain * gain - 1))};
  }
  return warning;
}

std::optional<Warning> check_reciprocity(const SParameters& network, double tolerance) {
  const std::vector<std::size_t> columns = known_columns(network);
  double worst = 2 * tolerance;
  std::optional<Warning> warning;
  for (std::size_t frequency = 0; frequency < network.frequencies.size(); ++frequency) {
    for (const std::size_t from : columns) {
      for (const std::size_t to : columns) {
        const double difference = std::abs(network.values[network.index(frequency, to, from)] -
                                           network.values[network.index(frequency, from, to)]);
        if (difference <= worst) continue;
        worst = difference;
        warning = {
            "not-reciprocal",
            fmt::format("The S-parameters are not reciprocal: at {} the two directions between ports \"{}\" and "
                        "\"{}\" differ by {:.2g}. Run for longer, with a smaller study.tolerance or more steps.",
                        hertz(network.frequencies[frequency]), network.ports[from], network.ports[to], difference)};
      }
    }
  }
  return warning;
}

}  // namespace

PowerWaves power_waves(Complex source, Complex voltage, double resistance) {
  // (V + R I) and (V - R I) over 2 sqrt R, where I = (U - V) / R.
  const double scale = 0.5 / std::sqrt(resistance);
  return {scale * source, scale * (2.0 * voltage - source)};
}

SParameters unknown_network(std::vector<double> frequencies, std::vector<std::string> ports,
                            const std::vector<double>& resistances) {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  SParameters network{.frequencies = std::move(frequencies), .ports = std::move(ports)};
  network.values.assign(network.frequencies.size() * network.ports.size() * network.ports.size(), {unknown, unknown});
  for (std::size_t frequency = 0; frequency < network.frequencies.size(); ++frequency) {
    network.impedances.insert(network.impedances.end(), resistances.begin(), resistances.end());
  }
  return network;
}

std::vector<Warning> check_network(const SParameters& network, double tolerance) {
  std::vector<Warning> warnings;
  for (const auto& warning : {check_passivity(network, tolerance), check_reciprocity(network, tolerance)}) {
    if (warning) warnings.push_back(*warning);
  }
  return warnings;
}

}  // namespace fieldfare
