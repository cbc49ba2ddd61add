// A row and a column of S: a lumped port, or one mode of a wave port.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/model/ports.hpp"
#include "fieldfare/post/network.hpp"

namespace fieldfare::fdtd {

/// How a terminal's waves at one frequency follow from a run.
struct WaveReading {
  std::vector<PowerWaves> per_probe;  ///< For a spectrum of 1 of each probe's samples, taken as if at whole steps.
  PowerWaves per_pulse;               ///< Added if it is the one that is driven.
  Complex reference;                  ///< The impedance that they refer to.
  double error_weight = 1;            ///< On an error of its waves, in the test of convergence.
};

/// A waveform of the scheme that is to be the pulse, with its spectrum times amplitude (f / top of its band)^(2 order).
struct Feed {
  int waveform = 0;
  double amplitude = 1;
  int order = 0;
};

class Terminal {
 public:
  Terminal(const Port& its_port, std::string its_name) : port(its_port), name(std::move(its_name)) {}
  virtual ~Terminal() = default;

  [[nodiscard]] virtual WaveReading reading(double frequency) const = 0;
  /// That of a wave port.
  [[nodiscard]] virtual std::optional<PortMode> mode(const std::vector<double>& /*frequencies*/) const {
    return std::nullopt;
  }

  const Port& port;
  std::string name;
  std::vector<int> probes;  ///< In the scheme.
  std::vector<Feed> feeds;  ///< Together they send in about 1 W for a sine of height 1.
  bool modal = false;       ///< It keeps the reference of its mode.
  std::optional<double> cut_off;
};

}  // namespace fieldfare::fdtd
