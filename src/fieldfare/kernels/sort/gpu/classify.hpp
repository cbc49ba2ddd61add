#pragma once

#include "fieldfare/kernels/sort/gpu/choose_pivots.hpp"

namespace fieldfare::kernels::sorting {

using BucketLabel = std::uint16_t;

/// The second kernel of a pass. A block labels each item of a tile with its bucket, and counts the buckets.
template <class Order>
struct Classify {
  using Item = typename Order::Item;
  static constexpr int threads = 256, blocks_per_multiprocessor = blocks_that_fit(5, threads);
  static constexpr int items_at_once = column_height(sizeof(Item)) / 2;
  struct Shared {
    Item nodes[most_buckets];
    Item pivots[most_buckets];
    int counts[most_buckets + 1];  ///< The last is for items that do not exist.
  };

  Order order;
  typename Order::Arrays from;
  PassTables tables;
  const Item* pivots;
  BucketLabel* labels;

  FF_DEVICE void operator()() const {
    await_earlier_kernel();
    admit_next_kernel();
    if (block_index() >= tables.counters->tiles) return;
    const Tile tile = tables.tiles[block_index()];
    auto& shared = shared_as<Shared>();
    const int buckets = 1 << tile.depth;
    for (int i = thread_index(); i < buckets; i += threads) {
      shared.counts[i] = 0;
      if (i == 0) continue;
      const int pivot = pivot_at_node(i, tile.depth);
      shared.nodes[i] = shared.pivots[pivot] = pivots[tile.first_bucket + pivot];
    }
    sync_block();
    constexpr int round = threads * items_at_once;
    int done = 0;
    FF_ROLLED for (; done + round <= tile.size; done += round) label<true>(tile, done + thread_index(), shared);
    // What is left goes to as few warps as can take it.
    const int first = done + warp_index() * warp_size * items_at_once + lane_index();
    if (first < tile.size) label<false>(tile, first, shared);
    sync_block();
    for (int i = thread_index(); i < buckets; i += threads) {
      if (shared.counts[i] > 0) take_from(tables.cursors[tile.first_bucket + i], Index{shared.counts[i]});
    }
  }

  template <bool kIsWhole>
  FF_DEVICE void label(const Tile& tile, int first, Shared& shared) const {
    constexpr int stride = kIsWhole ? threads : warp_size;
    const auto exists = [&](int i) { return kIsWhole || first + i * stride < tile.size; };
    const auto source = from + (tile.begin + first);
    Item items[items_at_once];
    FF_UNROLL for (int i = 0; i < items_at_once; ++i) items[i] = order.load(source, exists(i) ? i * stride : 0);
    int buckets[items_at_once];
    PivotTree<Item>{shared.nodes, shared.pivots, tile.depth, tile.has_equal_pivots}.classify(order, items, buckets);
    BucketLabel* const target = settled(labels + (tile.begin + first));
    FF_UNROLL for (int i = 0; i < items_at_once; ++i) {
      if (exists(i)) target[Index{i} * stride] = buckets[i];
      take_from(shared.counts[exists(i) ? buckets[i] : most_buckets], 1);
    }
  }
};

}  // namespace fieldfare::kernels::sorting
