// The host test device: runs a GPU kernel unchanged, a fiber a thread. Fibers yield at barriers, shuffles and polls
// and resume in shuffled order, shared memory starts as NaN, and an asynchronous copy lands only when it is awaited.
// So a missing barrier or wait shows up as a wrong answer without a GPU.
#pragma once

#include <functional>

#include "fieldfare/device/launch.hpp"

namespace fieldfare::testing {

/// Throws if the threads deadlock or write past their shared memory.
void run_on_fibers(const LaunchShape& shape, int threads, const std::function<void()>& kernel);

/// Stands in for GpuLauncher, on a CPU stream.
struct FiberLauncher {
  GpuLimits limits;

  template <class Kernel>
  void operator()(Stream& /*stream*/, const LaunchShape& shape, const Kernel& kernel) const {
    require_within_limits(shape);
    run_on_fibers(shape, Kernel::threads, std::cref(kernel));
  }

  void require_within_limits(const LaunchShape& shape) const;
};

}  // namespace fieldfare::testing
