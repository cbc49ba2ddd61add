// Time-domain reflectometry from S-parameters.
#pragma once

#include <cstddef>
#include <vector>

#include "fieldfare/post/network_results.hpp"

namespace fieldfare {

/// A step with a Gaussian edge.
struct Step {
  double rise_time = 0;  ///< From 10% to 90%.

  /// The spectrum of its slope, which is 1 at 0 Hz.
  [[nodiscard]] double weight(double frequency) const;
  /// How much an error of the reflection near a frequency moves the response, against one at 0 Hz.
  [[nodiscard]] double importance(double frequency) const;
  /// Above this frequency it has no weight to speak of.
  [[nodiscard]] double reach() const { return 1.2 / rise_time; }
  /// Those at which a reflection must be known, if it is to be followed for a duration by which it has mostly ended.
  [[nodiscard]] std::vector<double> frequencies(double duration) const;
};

/// The impedance that the step sees at a port, until it has settled. The network's frequencies must be those of
/// `Step::frequencies`. Time 0 is when the middle of the edge passes the port's reference plane.
Tdr step_response(const SParameters& network, std::size_t port, const Step& step);

}  // namespace fieldfare
