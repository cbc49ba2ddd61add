// The scan on a GPU: sum each tile, scan those sums, then scan each tile from its own start. A warp takes a tile.
#pragma once

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/launch.hpp"

namespace fieldfare {

template <class Integer>
struct ScanTiles {
  static constexpr int threads = 128;
  static constexpr int blocks_per_multiprocessor = 8;
  static constexpr int rounds = 16;
  static constexpr Index tile_size = Index{rounds} * warp_size;

  Span<Integer> values;
  Integer* tile_sums;  ///< Null if there is one tile.
  bool only_sum;       ///< Writes `tile_sums`; else reads them, scanned.

  FF_DEVICE void operator()() const {
    const int lane = thread_index() % warp_size;
    const Index tile = (Index{block_index()} * threads + thread_index()) / warp_size;
    if (tile * tile_size >= values.size()) return;
    const Index first = tile * tile_size + lane;
    Integer held[rounds];
    FF_UNROLL for (int round = 0; round < rounds; ++round) {
      const Index i = first + Index{round} * warp_size;
      held[round] = i + 1 < values.size() ? values[i] : 0;
    }
    if (only_sum) {
      Integer total = 0;
      FF_UNROLL for (int round = 0; round < rounds; ++round) total += held[round];
      total = sum_up_to(lane, total);
      if (lane == warp_size - 1) tile_sums[tile] = total;
      return;
    }
    Integer before = tile_sums == nullptr ? 0 : tile_sums[tile];
    FF_UNROLL for (int round = 0; round < rounds; ++round) {
      const Integer through = before + sum_up_to(lane, held[round]);
      const Index i = first + Index{round} * warp_size;
      if (i < values.size()) values[i] = through - held[round];
      before = shuffle(through, warp_size - 1);
    }
  }

  FF_DEVICE static Integer sum_up_to(int lane, Integer value) {
    FF_UNROLL for (int distance = 1; distance < warp_size; distance *= 2) {
      const Integer earlier = shuffle_up(value, distance);
      if (lane >= distance) value += earlier;
    }
    return value;
  }
};

template <class Integer, class Launcher>
void scan_on_gpu(Stream& stream, const Launcher& launch, Span<Integer> values) {
  using Kernel = ScanTiles<Integer>;
  const Index tiles = divide_up(values.size(), Kernel::tile_size);
  const LaunchShape shape{static_cast<int>(divide_up<Index>(tiles * warp_size, Kernel::threads))};
  Buffer<Integer> sums(stream, tiles > 1 ? tiles : 0, unset);
  if (tiles > 1) {
    launch(stream, shape, Kernel{values, sums.data(), true});
    scan_on_gpu(stream, launch, sums.view());
  }
  launch(stream, shape, Kernel{values, sums.data(), false});
}

}  // namespace fieldfare
