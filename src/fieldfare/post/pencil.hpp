// The matrix pencil method, on a narrow slice of a record's spectrum so that its matrices stay small.
#pragma once

#include <vector>

#include "fieldfare/post/matrix.hpp"

namespace fieldfare {

/// Turns a sum of exponentials into a sum of the same exponentials, so it can remove those far from a slice without
/// disturbing the others. It is flat to a quarter of the decimated rate, and 130 dB down from three quarters, where
/// aliases would begin to fall into the flat part.
class SliceFilter {
 public:
  /// Its length, in decimated samples.
  static constexpr Index span = 18;

  explicit SliceFilter(Index decimation);

  /// How many samples it takes in on either side of the one that it stands for.
  [[nodiscard]] Index reach() const { return std::ssize(taps_) / 2; }

  /// The signals near `centre`, in cycles a sample, moved to zero frequency and decimated: `count` columns, of which
  /// the first stands for sample `first`. Signals are zero before they begin.
  [[nodiscard]] Matrix slice(const std::vector<std::vector<double>>& channels, double centre, Index first,
                             Index count) const;

 private:
  Index decimation_;
  std::vector<double> taps_;
};

struct Pole {
  Complex exponent;     ///< For one sample of the slice.
  double residual = 0;  ///< The share of its state that the pole fails to carry over one sample.
};

struct Poles {
  std::vector<Pole> found;
  bool complete = true;  ///< False if the states are all independent, so that there may be more than they can show.
};

/// The eigenvalues of the map from each state of a system to the next, from the first `samples` of slices of its runs.
Poles find_poles(const std::vector<Matrix>& runs, Index samples, double noise_level);

}  // namespace fieldfare
