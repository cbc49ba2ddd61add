// Capacitors and inductors that take far longer to settle than the fields around them.
#pragma once

#include <vector>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/matrix.hpp"
#include "fieldfare/post/network_results.hpp"

namespace fieldfare::fdtd {

/// Their tails are too faint to be seen in a run and too long to be waited for, yet they decide S at low frequencies.
/// So each is stepped as a port, and joined to the network afterwards.
class SlowElements {
 public:
  /// Puts ports in their places, after the model's own. A study that does not drive its ports in turn to convergence
  /// keeps its elements, and gets a warning. The model must be resolved.
  explicit SlowElements(Model& model);

  [[nodiscard]] Index size() const { return std::ssize(elements_); }
  /// What each element sends back of the wave that leaves by its port, as a diagonal matrix.
  [[nodiscard]] Matrix reflections(double frequency) const;
  /// The network of the model's own ports, from one whose last ports are those of the elements.
  [[nodiscard]] SParameters join(SParameters network) const;

 private:
  std::vector<Element> elements_;
};

}  // namespace fieldfare::fdtd
