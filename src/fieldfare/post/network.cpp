#include "fieldfare/post/network.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "fieldfare/base/units.hpp"

namespace fieldfare {
namespace {

std::vector<std::size_t> known_columns(const SParameters& network) {
  std::vector<std::size_t> columns;
  if (network.frequencies.empty()) return columns;
  for (std::size_t from = 0; from < network.ports.size(); ++from) {
    if (is_known(network, from)) columns.push_back(from);
  }
  return columns;
}

/// The largest singular value, by power iteration from the strongest column. It is approached from below, so a passive
/// network is never accused.
double largest_gain(const Matrix& matrix) {
  constexpr int iterations = 12;
  Matrix outgoing = orthonormal_basis(matrix, 0, 1);
  double gain = 0;
  for (int iteration = 0; iteration < iterations && outgoing.columns() > 0; ++iteration) {
    Matrix incident = inner(matrix, outgoing);
    scale(incident.values(), 1 / length(incident.values()));
    outgoing = matrix * incident;
    gain = length(outgoing.values());
  }
  return gain;
}

/// The known columns among the modes that carry power. A guide with loss has a complex impedance, and then its waves
/// measure power only to within about its angle, so they are taken as that much weaker.
Matrix power_matrix(const SParameters& network, std::size_t frequency, const std::vector<std::size_t>& columns) {
  const auto weight = [&](std::size_t port) {
    const double angle = std::abs(std::arg(network.impedances[frequency * network.ports.size() + port]));
    return std::max(1 - angle, 0.0);
  };
  Matrix matrix(std::ssize(network.ports), std::ssize(columns));
  for (Index column = 0; column < matrix.columns(); ++column) {
    for (Index to = 0; to < matrix.rows(); ++to) {
      const std::size_t from = columns[column];
      matrix(to, column) = weight(to) * weight(from) * network.values[network.index(frequency, to, from)];
    }
  }
  return matrix;
}

std::string hertz(double frequency) { return with_prefix(frequency, Dimension::frequency); }

std::optional<Warning> check_passivity(const SParameters& network, double tolerance) {
  const std::vector<std::size_t> columns = known_columns(network);
  // The norm of a matrix of errors is at most the root of the number of entries times the largest.
  double worst = 1 + tolerance * std::sqrt(static_cast<double>(columns.size() * network.ports.size()));
  std::optional<Warning> warning;
  for (std::size_t frequency = 0; frequency < network.frequencies.size(); ++frequency) {
    const double gain = largest_gain(power_matrix(network, frequency, columns));
    if (gain <= worst) continue;
    worst = gain;
    warning = {"not-passive", std::format("The S-parameters are not passive: at {} up to {:.2f}% more power comes out "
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
            std::format("The S-parameters are not reciprocal: at {} the two directions between ports \"{}\" and "
                        "\"{}\" differ by {:.2g}. Run for longer, with a smaller study.tolerance or more steps.",
                        hertz(network.frequencies[frequency]), network.ports[from], network.ports[to], difference)};
      }
    }
  }
  return warning;
}

/// A mixed-mode wave as a sum of single-ended ones.
struct Mixture {
  std::string name;
  std::vector<std::pair<std::size_t, double>> parts;
  double impedance_ratio = 1;
};

std::vector<Mixture> mixtures(const SParameters& network, const std::vector<PortPair>& pairs) {
  const double half = std::sqrt(0.5);
  std::vector<Mixture> all;
  all.reserve(network.ports.size());
  for (const PortPair& pair : pairs) {
    all.push_back({pair.name + ":differential", {{pair.positive, half}, {pair.negative, -half}}, 2});
  }
  for (const PortPair& pair : pairs) {
    all.push_back({pair.name + ":common", {{pair.positive, half}, {pair.negative, half}}, 0.5});
  }
  for (std::size_t port = 0; port < network.ports.size(); ++port) {
    const auto holds = [&](const PortPair& pair) { return pair.positive == port || pair.negative == port; };
    if (std::ranges::none_of(pairs, holds)) all.push_back({network.ports[port], {{port, 1}}});
  }
  return all;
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

bool is_known(const SParameters& network, std::size_t column) {
  return !std::isnan(network.values[network.index(0, 0, column)].real());
}

Matrix matrix_at(const SParameters& network, std::size_t frequency) {
  Matrix matrix(std::ssize(network.ports), std::ssize(network.ports));
  for (Index from = 0; from < matrix.columns(); ++from) {
    for (Index to = 0; to < matrix.rows(); ++to) matrix(to, from) = network.values[network.index(frequency, to, from)];
  }
  return matrix;
}

std::optional<SParameters> z_parameters(const SParameters& network) {
  const std::size_t size = network.ports.size();
  if (known_columns(network).size() < size) return std::nullopt;
  SParameters impedances = network;
  const Matrix one = Matrix::identity(std::ssize(network.ports));
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    // (1 + S) / (1 - S) = 2 / (1 - S) - 1, from one elimination with pivoting, which is stable right up to a pole.
    const Matrix inverse = solve(one - matrix_at(network, f), one);
    const auto root = [&](std::size_t port) { return std::sqrt(network.impedances[f * size + port]); };
    for (std::size_t to = 0; to < size; ++to) {
      for (std::size_t from = 0; from < size; ++from) {
        impedances.values[network.index(f, to, from)] =
            root(to) * (2.0 * inverse(to, from) - one(to, from)) * root(from);
      }
    }
  }
  return impedances;
}

SParameters mixed_mode(const SParameters& network, const std::vector<PortPair>& pairs) {
  const std::vector<Mixture> modes = mixtures(network, pairs);
  SParameters mixed{.frequencies = network.frequencies};
  for (const Mixture& mode : modes) {
    if (std::ranges::contains(network.modal, mode.parts[0].first)) mixed.modal.push_back(mixed.ports.size());
    mixed.ports.push_back(mode.name);
  }
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    for (const Mixture& to : modes) {
      mixed.impedances.push_back(to.impedance_ratio * network.impedances[f * network.ports.size() + to.parts[0].first]);
      for (const Mixture& from : modes) {
        Complex& sum = mixed.values.emplace_back();
        for (const auto& [row, row_weight] : to.parts) {
          for (const auto& [column, weight] : from.parts) {
            sum += row_weight * weight * network.values[network.index(f, row, column)];
          }
        }
      }
    }
  }
  return mixed;
}

std::vector<Warning> check_network(const SParameters& network, double tolerance) {
  std::vector<Warning> warnings;
  for (const auto& warning : {check_passivity(network, tolerance), check_reciprocity(network, tolerance)}) {
    if (warning) warnings.push_back(*warning);
  }
  return warnings;
}

}  // namespace fieldfare
