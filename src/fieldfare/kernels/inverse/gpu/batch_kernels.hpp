// Gauss-Jordan on matrices that are read once, kept on the chip, and written once.
#pragma once

#include <algorithm>

#include "fieldfare/kernels/inverse/gpu/tile.hpp"

namespace fieldfare::kernels::inversion {

/// How many blocks to fit on a multiprocessor, if each thread keeps so many entries of a tile.
template <class T>
constexpr int fitting_blocks(int threads, int entries) {
  const int tile = entries * sizeof(T) / 4, others = smaller(32 + tile, is_complex<T> && threads <= 128 ? 96 : 64);
  return std::clamp((64 << 10) / (threads * (tile + others)), 1, 1024 / threads);
}

/// A matrix of up to `kOrder` rows for each group of that many lanes.
template <class T, int kOrder>
struct InvertByLanes {
  static constexpr int threads = 128, matrices = threads / kOrder;
  static constexpr int blocks_per_multiprocessor = fitting_blocks<T>(threads, kOrder);
  using Part = Tile<T, kOrder, 1, kOrder>;
  using Shared = typename Part::Record[matrices];
  static constexpr bool parks = false;

  Batch<T> batch;

  FF_DEVICE void operator()() const {
    const unsigned group = static_cast<unsigned>(thread_index()) / kOrder;
    const unsigned index = block_index() * unsigned{matrices} + group;
    auto& record = (*reinterpret_cast<Shared*>(shared_memory()))[group];
    auto item = batch[index < batch.count ? index : 0];
    if (index >= batch.count) item.order = 0;  // Its lanes must still take part in the warp's shuffles.
    Part tile;
    tile.load(item, 0);
    const RealOf<T> norm = tile.norm();
    tile.lead(0, static_cast<int>(warp_max(item.order)), item.order, record, nullptr);
    sync_warp();
    const int singular_pivot = Part::singular_pivot(record, item.order);
    tile.store(item, 0, record, singular_pivot >= 0);
    const InverseReport report = regular_report(norm, tile.norm());
    if (index < batch.count && thread_index() % kOrder == 0) {
      *item.report = singular_pivot >= 0 ? singular_report(singular_pivot) : report;
    }
  }
};

/// A matrix of up to `kOrder` rows for each block. Its warps have tiles of `kColumns` columns, which take turns to
/// lead. If there are more tiles than warps, those not in use are parked in device memory.
template <class T, int kOrder, int kColumns, int kWarps = kOrder / kColumns>
struct InvertByWarps {
  static constexpr bool parks = kWarps * kColumns < kOrder;
  static constexpr int threads = kWarps * warp_size, matrices = 1;
  static constexpr int blocks_per_multiprocessor = fitting_blocks<T>(threads, kColumns* kOrder / warp_size);
  static constexpr int parked_entries = kOrder * kOrder;
  using Part = Tile<T, warp_size, kOrder / warp_size, kColumns>;

  struct Shared {
    typename Part::Multipliers multipliers[2];  ///< By the leader's parity, so that a turn needs one barrier.
    typename Part::Record record;
    RealOf<T> norms[kOrder / kColumns], inverse_norms[kOrder / kColumns];
  };

  Batch<T> batch;
  T* parking = nullptr;

  FF_DEVICE void operator()() const {
    Shared& shared = *reinterpret_cast<Shared*>(shared_memory());
    const auto item = batch[block_index()];
    const int warp = uniform(thread_index() / warp_size), tiles = divide_up(item.order, kColumns);
    const int warps = smaller(tiles, kWarps);
    if (warp >= warps) return;
    const bool speaks = thread_index() % warp_size == 0;
    const auto columns_of = [&](int index) { return smaller(kColumns, item.order - index * kColumns); };
    Part tile;
    for_own_tiles(warp, tiles, [&](int index) {
      tile.load(item, index * kColumns);
      if (const RealOf<T> norm = tile.norm(); speaks) shared.norms[index] = norm;
      park(tile, index);
    });
    FF_ROLLED for (int leader = 0; leader < tiles; ++leader) {
      auto& multipliers = shared.multipliers[leader & 1];
      if (warp == (leader & (kWarps - 1))) {
        resume(tile, leader, 0);
        tile.lead(leader * kColumns, columns_of(leader), item.order, shared.record, &multipliers);
        park(tile, leader);
      }
      sync_warps(warps);
      for_own_tiles(warp, tiles, [&](int index) {
        if (index == leader) return;
        resume(tile, index, 0);
        tile.follow(leader * kColumns, columns_of(leader), shared.record, multipliers);
        park(tile, index);
      });
    }
    const int singular_pivot = Part::singular_pivot(shared.record, item.order);
    for_own_tiles(warp, tiles, [&](int index) {
      resume(tile, index, columns_of(index));
      tile.store(item, index * kColumns, shared.record, singular_pivot >= 0);
      if (const RealOf<T> norm = tile.norm(); speaks) shared.inverse_norms[index] = norm;
    });
    sync_warps(warps);
    if (thread_index() == 0) *item.report = report(shared, tiles, singular_pivot);
  }

 private:
  template <class Work>
  FF_DEVICE static void for_own_tiles(int warp, [[maybe_unused]] int tiles, Work work) {
    if constexpr (parks) {
      FF_ROLLED for (int index = warp; index < tiles; index += kWarps) work(index);
    } else {
      work(warp);
    }
  }

  FF_DEVICE T* room_of(int index) const {
    return parking + Index{block_index()} * parked_entries + index * kColumns * kOrder;
  }
  FF_DEVICE void park(const Part& tile, int index) const {
    if (parks) tile.park(room_of(index));
  }
  FF_DEVICE void resume(Part& tile, int index, int turns) const {
    if (parks) tile.resume(room_of(index), turns);
  }

  FF_DEVICE static InverseReport report(const Shared& shared, int tiles, int singular_pivot) {
    if (singular_pivot >= 0) return singular_report(singular_pivot);
    RealOf<T> norm = 0, inverse_norm = 0;
    for (int index = 0; index < tiles; ++index) {
      norm = larger_norm(norm, shared.norms[index]);
      inverse_norm = larger_norm(inverse_norm, shared.inverse_norms[index]);
    }
    return regular_report(norm, inverse_norm);
  }
};

inline constexpr int largest_batched_order = 256;

/// A thread keeps up to 256 bytes of a matrix, so that a block of 512 fills half of a multiprocessor's registers.
/// A larger matrix is parked, and then its tiles are twice as wide, to halve their journeys.
template <class T, int kOrder>
constexpr auto choose_batch_kernel() {
  constexpr int columns = smaller(kOrder, 256 / sizeof(T) / divide_up(kOrder, warp_size));
  if constexpr (columns == kOrder) {
    return InvertByLanes<T, kOrder>{};
  } else if constexpr (kOrder / columns <= 16) {
    return InvertByWarps<T, kOrder, columns>{};
  } else {
    return InvertByWarps<T, kOrder, 2 * columns, 8>{};
  }
}

/// For orders up to `kOrder`, a power of two.
template <class T, int kOrder>
using BatchKernel = decltype(choose_batch_kernel<T, kOrder>());

}  // namespace fieldfare::kernels::inversion
