// Where waves enter and leave a model, and what is derived from them.
#pragma once

#include <optional>
#include <string>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/gap.hpp"

namespace fieldfare {

enum class PortKind { lumped, wave };

inline constexpr double default_impedance = 50;

struct Port {
  std::string name;
  Box box;  ///< That of a wave port is flat: the cross-section whose modes it carries.
  /// Lumped: from the reference conductor to the signal conductor. Wave: into the device.
  Direction direction;
  double impedance = default_impedance;
  bool excite = true;
  Origin origin;
  PortKind kind = PortKind::lumped;
  bool direction_given = true;   ///< If not, a wave port on an outer face points inwards.
  bool impedance_given = false;  ///< If not, a hollow guide keeps the reference of its mode.
  int modes = 1;                 ///< Of a wave port. Each is a row and a column of S.
  double deembed = 0;            ///< How far a wave port's reference plane lies towards the device.
  std::vector<Gap>
      parts;  ///< If any, a lumped port is shared equally among them in parallel, and `box` only bounds them.
};

/// Two ports that are reported as a differential and a common mode.
struct Pair {
  std::string name;
  std::string positive;
  std::string negative;
  Origin origin;
};

/// The impedance that a step sees against time, at a port or a pair.
struct TdrMonitor {
  std::string name;
  std::string port;
  std::optional<double> rise_time;  ///< From 10% to 90%. The shortest that the band allows if absent.
  Origin origin;
};

}  // namespace fieldfare
