// What a run found at its ports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Power waves. A column whose port was not excited is NaN. Z and mixed-mode parameters have the same form.
struct SParameters {
  std::vector<double> frequencies;
  std::vector<std::string> ports;
  std::vector<Complex> values;      ///< [frequency][to][from]
  std::vector<Complex> impedances;  ///< [frequency][port]
  std::vector<std::size_t> modal;   ///< The ports that keep the reference of their mode, which varies with frequency.

  [[nodiscard]] std::size_t index(std::size_t frequency, std::size_t to, std::size_t from) const {
    return (frequency * ports.size() + to) * ports.size() + from;
  }
};

/// One mode of a wave port, at the frequencies of the S-parameters.
struct PortMode {
  std::string name;  ///< As in `SParameters::ports`.
  bool line = true;  ///< It has a signal conductor, and is renormalised. Otherwise it is a hollow guide's.
  std::vector<Complex> propagation;  ///< alpha + j beta, in 1/m.
  std::vector<Complex> impedance;    ///< Characteristic for a line; the wave impedance for a hollow guide.
  std::vector<double> effective_permittivity;
  std::optional<double> cut_off;  ///< In Hz. A line has none.
};

/// What a step that enters a port sees.
struct Tdr {
  std::string name;
  std::string port;
  double rise_time = 0;
  std::vector<double> times;
  std::vector<double> impedances;
};

}  // namespace fieldfare
