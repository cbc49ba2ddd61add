// What stepping a scheme costs on a device, without allocating anything.
#pragma once

#include "fieldfare/fdtd/stepping/stepper.hpp"

namespace fieldfare::fdtd {

struct Cost {
  Index bytes = 0;
  double seconds_a_step = 0;  ///< At the rates of docs/performance.md.
};

/// Throws MemoryError if the scheme does not fit.
Cost estimate_cost(const Scheme& scheme, const StepperOptions& options);

}  // namespace fieldfare::fdtd
