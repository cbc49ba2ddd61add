#pragma once

#include <span>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// A range of frequencies, in Hz. It may start at 0, and may be a single frequency.
struct Band {
  double from = 0;
  double to = 0;

  [[nodiscard]] double centre() const { return (from + to) / 2; }
  [[nodiscard]] bool holds(double frequency) const { return from <= frequency && frequency <= to; }
  /// Whether it comes so near to 0 Hz that slow tails matter.
  [[nodiscard]] bool reaches_low() const { return from < to / 10; }
};

/// Follows spectra that are summed while their signals go on, and estimates how far they are from their limits.
class SpectrumHistory {
 public:
  /// The estimate looks back over this many intervals between the times given to `add`.
  static constexpr std::size_t intervals = 3;

  /// The values at a time later than the last, always in the same order.
  void add(double time, std::vector<Complex> values);

  /// The largest distance from a value to its limit, with each multiplied by its weight if there are weights.
  /// Infinite until there are enough values.
  ///
  /// Ringing at another frequency makes a value circle its limit, so its recent spread bounds the error. A tail at the
  /// value's own frequency makes it drift one way, and the rest of that drift is extrapolated from how it slows down.
  [[nodiscard]] double remaining_error(std::span<const double> weights = {}) const;

 private:
  [[nodiscard]] double remaining_error_of(std::size_t entry) const;

  std::vector<double> times_;
  std::vector<std::vector<Complex>> values_;
};

}  // namespace fieldfare
