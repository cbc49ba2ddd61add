// What real metal or a loss tangent asks of a run that is shorter than a period of its lowest frequencies.
#pragma once

#include <optional>

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// Current soaks into metal, and charge into a lossy dielectric, on every scale of time. Such a tail holds almost no
/// energy and hardly moves the results from one test to the next, yet it decides the loss at low frequencies.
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

  bool of_metal_;
  std::optional<double> lowest_frequency_;  ///< That losses are fitted to. Absent if there are no such tails.
};

}  // namespace fieldfare::fdtd
