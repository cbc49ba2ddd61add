// Capacitors and inductors that take far longer to settle than the fields around them.
#pragma once

#include <vector>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/network_results.hpp"

namespace fieldfare::fdtd {

/// Their tails are too faint to be seen in a run and too long to be waited for, yet they decide S at low frequencies.
/// So each is stepped as a port, and joined to the network afterwards.
class SlowElements {
 public:
  /// Puts ports in their places, after the model's own. Monitors would see those ports, so a model that has any keeps
  /// its elements, and gets a warning. The model must be resolved.
  explicit SlowElements(Model& model);

  /// The network of the model's own ports, from one whose last ports are those of the elements.
  [[nodiscard]] SParameters join(SParameters network) const;

 private:
  std::vector<Element> elements_;
};

}  // namespace fieldfare::fdtd
