#pragma once

#include <bit>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/inverse/gpu/batch_kernels.hpp"

namespace fieldfare::kernels::inversion {

/// The orders of a batch lie in one class: up to 4, or between one power of two and the next.
constexpr int order_class(int order) { return static_cast<int>(std::bit_ceil<unsigned>(std::max(order, 4))); }

template <class T, int kOrder = 4, class Launcher>
void launch_batch(const Launcher& launch, Stream& stream, const Batch<T>& batch) {
  if constexpr (kOrder < largest_batched_order) {
    if (batch.order > kOrder) return launch_batch<T, 2 * kOrder>(launch, stream, batch);
  }
  using Kernel = BatchKernel<T, kOrder>;
  const auto shape = [](Index count) {
    return LaunchShape{.blocks = static_cast<int>(divide_up<Index>(count, Kernel::matrices)),
                       .shared_bytes = sizeof(typename Kernel::Shared)};
  };
  if constexpr (Kernel::parks) {
    const Index wave = std::min<Index>(batch.count, launch.limits.multiprocessors);
    Buffer<T> parking(stream, wave * Kernel::parked_entries, unset);
    for (Index first = 0; first < batch.count; first += wave) {
      const Batch<T> part = batch.part(first, std::min(wave, batch.count - first));
      launch(stream, shape(part.count), Kernel{part, parking.data()});
    }
  } else {
    launch(stream, shape(batch.count), Kernel{batch});
  }
}

}  // namespace fieldfare::kernels::inversion
