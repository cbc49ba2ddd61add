// Schedules whose limits are so small that small grids take every path.
#pragma once

#include <random>
#include <vector>

#include "fieldfare/kernels/fft/schedule.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

namespace fieldfare::testing {

/// Pipes any planes that are wide enough, through a ring of two.
template <class Launcher>
kernels::fft::Schedule<Launcher> eager_schedule(GpuLimits limits) {
  limits.shared_bytes = 16 << 10;  // Lines of over 1,000 points are then long.
  return {.gpu = kernels::fft::GpuTiles<Launcher>{.launch = {limits},
                                                  .tile_bytes = 4 << 10,
                                                  .least_piped_bytes = 0,
                                                  .slab_bytes = 8 << 10,
                                                  .lag = 0,
                                                  .slack = 0},
          .long_batch_bytes = 64 << 10};
}

/// Calls `test(stream, schedule)` for each way that this machine can run a transform. The host test device takes only
/// double precision, to spare the compiler.
template <class Real, class Test>
void on_every_schedule(const Test& test) {
  using Schedule = kernels::fft::Schedule<GpuLauncher>;
  Stream host(Device::cpu(1));
  for (const InstructionSet set : supported_instruction_sets()) {
    INFO("vectors of " << vector_bytes(set) << " bytes");
    test(host, Schedule{.cpu = {.set = set}});
  }
  {
    INFO("long lines on the CPU");
    test(host, Schedule{.cpu = {.longest = 0}, .long_batch_bytes = 4 << 10});
  }
  if constexpr (std::is_same_v<Real, double>) {
    INFO("the host test device");
    test(host, eager_schedule<FiberLauncher>({.multiprocessors = 1}));
  }
  if constexpr (built_with_cuda) {
    if (const Device device = available_devices().back(); device.is_gpu()) {
      INFO("the card");
      Stream card(device);
      test(card, kernels::fft::schedule_for(device));
      test(card, eager_schedule<GpuLauncher>(cuda::limits(device.ordinal())));
    }
  }
}

template <class Real>
std::vector<Real> random_values(Index count, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<Real> even(-1, 1);
  std::vector<Real> values(count);
  for (Real& value : values) value = even(random);
  return values;
}

/// In the 2-norm, in units of the precision's epsilon. Against zeros it is the absolute error.
template <class Real, class Exact>
double error_in_ulps(const std::vector<Real>& found, const std::vector<Exact>& expected) {
  REQUIRE(found.size() == expected.size());
  long double error = 0, norm = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const long double exact = expected[i];
    error += (found[i] - exact) * (found[i] - exact);
    norm += exact * exact;
  }
  return static_cast<double>(std::sqrt(error / (norm > 0 ? norm : 1)) / std::numeric_limits<Real>::epsilon());
}

template <class Real>
Buffer<Real> poisoned(Stream& stream, Index count) {
  return {stream, std::vector<Real>(count, std::numeric_limits<Real>::quiet_NaN())};
}

}  // namespace fieldfare::testing
