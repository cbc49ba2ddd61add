// What the threads of a block do together.
#pragma once

#include "fieldfare/device/intrinsics.hpp"

namespace fieldfare::kernels::sorting {

/// So many blocks for each multiprocessor, unless the card holds too few threads for that. All but Turing hold 1536.
constexpr int blocks_that_fit(int wanted, [[maybe_unused]] int threads) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  return smaller(wanted, 1024 / threads);
#else
  return wanted;
#endif
}

FF_DEVICE int lane_index() { return thread_index() % warp_size; }
FF_DEVICE int warp_index() { return thread_index() / warp_size; }

template <class T>
FF_DEVICE T warp_inclusive_sum(T value) {
  FF_UNROLL for (int distance = 1; distance < warp_size; distance *= 2) {
    const T lower = shuffle_up(value, distance);
    if (lane_index() >= distance) value += lower;
  }
  return value;
}

template <class T>
struct Scanned {
  T before;  ///< The sum over the earlier threads.
  T total;
};

/// It has one barrier. `partials` has room for a value a warp, and must not be used again before another barrier.
template <int kThreads, class T>
FF_DEVICE Scanned<T> block_scan(T value, T* partials) {
  constexpr int warps = kThreads / warp_size;
  const T within_warp = warp_inclusive_sum(value);
  if (lane_index() == warp_size - 1) partials[warp_index()] = within_warp;
  sync_block();
  const T of_warp = lane_index() < warps ? partials[lane_index()] : T{};
  const T over_warps = warp_inclusive_sum(of_warp);
  return {shuffle(over_warps - of_warp, warp_index()) + within_warp - value, shuffle(over_warps, warps - 1)};
}

/// Likewise. `greater` gives the greater of two values.
template <int kThreads, class T, class Greater>
FF_DEVICE T block_max(T value, T* partials, const Greater& greater) {
  const auto over_warp = [&](T own) {
    FF_UNROLL for (int mask = 1; mask < warp_size; mask *= 2) own = greater(own, shuffle_xor(own, mask));
    return own;
  };
  value = over_warp(value);
  if (lane_index() == 0) partials[warp_index()] = value;
  sync_block();
  return over_warp(partials[lane_index() % (kThreads / warp_size)]);
}

/// The block's shared memory, as a kernel lays it out.
template <class Layout>
FF_DEVICE Layout& shared_as() {
  return *reinterpret_cast<Layout*>(shared_memory());
}

}  // namespace fieldfare::kernels::sorting
