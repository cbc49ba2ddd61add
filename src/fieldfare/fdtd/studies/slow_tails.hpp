// What real metal asks of a run that is shorter than a period of its lowest frequencies.
#pragma once

#include <optional>

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// Current soaks into metal on every scale of time. Its tail holds almost no energy and hardly moves the results from
/// one test to the next, yet it decides the resistance at low frequencies.
class SlowTails {
 public:
  explicit SlowTails(const Model& model);

  /// The factor on an error that was judged from the last fifth of a run of this duration.
  [[nodiscard]] double factor(double frequency, double duration) const;
  /// The same for the reflection of a port. That of a coil is held more tightly, since its resistance is only the
  /// little by which it falls short of 1.
  [[nodiscard]] double factor(double frequency, double duration, Complex reflection) const;

  /// The highest that the band of a pulse may reach. After a shorter pulse the tails would be lost in rounding.
  [[nodiscard]] double widest_band(double timestep) const;

 private:
  /// How many times the duration the tail matters for.
  [[nodiscard]] double spans(double frequency, double duration) const;

  std::optional<double> lowest_frequency_;  ///< That the metal is fitted to. Absent if all metal is perfect.
};

}  // namespace fieldfare::fdtd
