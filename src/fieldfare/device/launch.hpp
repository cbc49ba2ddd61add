// The launchers. A kernel is a functor; a .cu file makes it available on the GPU with a macro of launch.cuh.
// The driver loads a kernel at its first launch, which takes milliseconds. An empty launch does only that.
#pragma once

#include "fieldfare/device/stream.hpp"

namespace fieldfare {

/// Of a kernel whose threads cooperate. Its threads a block are its own constant, `Kernel::threads`.
struct LaunchShape {
  int blocks = 1;
  int shared_bytes = 0;
  bool resident = false;  ///< All blocks run at once, so that they may wait for one another.
  /// It may start before the kernel ahead of it has ended, and waits by `await_earlier_kernel`. Only where the card
  /// `overlaps_kernels`.
  bool early = false;
};

namespace cuda {
template <class Kernel>
void for_each(StreamHandle stream, Index count, const Kernel& kernel);
template <class Kernel>
void launch(StreamHandle stream, const LaunchShape& shape, const Kernel& kernel);
}  // namespace cuda

template <class Kernel>
void for_each_on_cpu(int threads, Index count, const Kernel& kernel) {
  const int parts = count > 1 ? threads : 1;
  // On a copy, which no store can change, so that the compiler keeps its members in registers.
  const auto run_part = [&](int part) __attribute__((noinline)) {
    const Kernel own = kernel;
    const Index end = divide_up<Index>(count * (part + 1), parts);
    for (Index i = divide_up<Index>(count * part, parts); i < end; ++i) own(i);
  };
  if (parts == 1) return run_part(0);
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; ++part) run_part(part);
}

/// Calls kernel(i) for every i below `count`, in any order, on the stream's device.
/// Waking a CPU's threads takes a microsecond or more. So a kernel with light items may declare
/// `static constexpr Index grain`: a count below that is left to the calling thread.
template <class Kernel>
void for_each(Stream& stream, Index count, const Kernel& kernel) {
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) return cuda::for_each(stream.handle(), count, kernel);
  }
  int threads = stream.device().threads();
  if constexpr (requires { Kernel::grain; }) threads = count < Kernel::grain ? 1 : threads;
  for_each_on_cpu(threads, count, kernel);
}

/// Launches cooperating kernels on a card. GPU schedules take it as a parameter, so that tests can pass one that
/// runs the same kernels on the host.
struct GpuLauncher {
  GpuLimits limits;

  template <class Kernel>
  void operator()(Stream& stream, LaunchShape shape, const Kernel& kernel) const {
    shape.early = shape.early && limits.overlaps_kernels;
    cuda::launch(stream.handle(), shape, kernel);
  }
};

}  // namespace fieldfare
