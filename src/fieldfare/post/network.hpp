// Power waves at ports with real reference impedances, and the checks that every network must pass.
#pragma once

#include <vector>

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

/// Warns if the known columns give out more power than they take in, or are not reciprocal, by more than an error of
/// `tolerance` in each entry can explain.
std::vector<Warning> check_network(const SParameters& network, double tolerance);

}  // namespace fieldfare
