// Power waves, the forms that a network is given in, and the checks that every network must pass.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/post/matrix.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare {

/// Peak amplitudes: a wave carries half its squared magnitude in watts.
struct PowerWaves {
  Complex incident;
  Complex outgoing;
};

/// At a port that is a source behind its reference resistance, from the source's open-circuit voltage (zero if the
/// port only terminates) and the voltage across the port.
PowerWaves power_waves(Complex source, Complex voltage, double resistance);

/// A network of which no column is known yet.
SParameters unknown_network(std::vector<double> frequencies, std::vector<std::string> ports,
                            const std::vector<double>& resistances);

[[nodiscard]] bool is_known(const SParameters& network, std::size_t column);
Matrix matrix_at(const SParameters& network, std::size_t frequency);

/// In ohms. Absent unless every column is known.
std::optional<SParameters> z_parameters(const SParameters& network);

/// Two ports of a network that have the same reference impedance.
struct PortPair {
  std::string name;
  std::size_t positive = 0;
  std::size_t negative = 0;
};

/// The differential modes of the pairs, then their common modes, then the ports that are in no pair.
SParameters mixed_mode(const SParameters& network, const std::vector<PortPair>& pairs);

/// Warns if the known columns give out more power than they take in, or are not reciprocal, by more than an error of
/// `tolerance` in each entry can explain. A mode that is cut off carries no power, and is left out of the first check.
std::vector<Warning> check_network(const SParameters& network, double tolerance);

}  // namespace fieldfare
