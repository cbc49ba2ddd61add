#pragma once

#include "fieldfare/kernels/sort/gpu/team_sort.hpp"
#include "fieldfare/kernels/sort/gpu/work_lists.hpp"

namespace fieldfare::kernels::sorting {

/// The tables of one pass. All but the first three have entries by bucket.
struct PassTables {
  Counters::OfPass* counters;
  Range* ranges;
  Tile* tiles;
  Index* cursors;  ///< First the count of a bucket's items, then where its next item goes.
  Index* offsets;
  bool* holds_equals;
};

/// The first kernel of a pass. A block samples a range, sorts the sample, takes pivots from it and cuts the range into
/// tiles.
template <class Order>
struct ChoosePivots {
  using Sort = TeamSort<Order>;
  using Item = typename Order::Item;
  static constexpr int threads = team_threads, blocks_per_multiprocessor = team_blocks;
  struct Shared {
    typename Sort::Shared sort;
    int equality_buckets;
  };

  Order order;
  typename Order::Arrays from;
  Plan plan;
  PassTables tables;
  Item* pivots;
  /// Given for the first kernel of a whole sort, which starts the lists with this one range.
  Counters* fresh_counters;
  Range root;

  FF_DEVICE void operator()() const {
    await_earlier_kernel();
    admit_next_kernel();
    if (fresh_counters == nullptr && block_index() >= tables.counters->ranges) return;
    const Range range = fresh_counters != nullptr ? root : tables.ranges[block_index()];
    auto& shared = shared_as<Shared>();
    if (thread_index() == 0) {
      shared.equality_buckets = 0;
      if (fresh_counters != nullptr) start_lists();
    }
    take_pivots(range, shared);
    sync_block();
    start_buckets(range, shared);
    sync_block();
    cut_tiles(range, shared.equality_buckets > 0);
  }

  FF_DEVICE void start_lists() const {
    *fresh_counters = {};
    *tables.counters = {.ranges = 1, .tiles = plan.tiles(root.items.size())};
    tables.ranges[0] = root;
  }

  FF_DEVICE void take_pivots(const Range& range, Shared& shared) const {
    const int log_count = plan.log_samples(range.items.size(), range.depth), count = 1 << log_count;
    const auto sample = [&](int i) {
      return order.load(from, range.items.begin + sample_place(i, log_count, range.items.size()));
    };
    Sort sort(order, shared.sort, Sort::only_team(count));
    sort.run(count / Sort::height, sample, [&] { return sample(0); });
    sync_block();
    for (int pivot = thread_index(); pivot + 1 < 1 << range.depth; pivot += threads) {
      const int i = ((pivot + 1) << (log_count - range.depth)) - 1;
      pivots[range.first_bucket + pivot] = sort.sorted(i / Sort::height, i % Sort::height);
    }
  }

  FF_DEVICE void start_buckets(const Range& range, Shared& shared) const {
    for (int bucket = thread_index(); bucket < 1 << range.depth; bucket += threads) {
      const bool holds_equals = is_equality_bucket(order, pivots + range.first_bucket, range.depth, bucket);
      tables.cursors[range.first_bucket + bucket] = 0;
      tables.holds_equals[range.first_bucket + bucket] = holds_equals;
      if (holds_equals) take_from(shared.equality_buckets, 1);
    }
  }

  FF_DEVICE void cut_tiles(const Range& range, bool has_equal_pivots) const {
    const int count = plan.tiles(range.items.size());
    const int size = static_cast<int>(divide_up<Index>(range.items.size(), Index{count} * warp_size)) * warp_size;
    for (int tile = thread_index(); tile < count; tile += threads) {
      const Index begin = range.items.begin + Index{tile} * size;
      tables.tiles[range.first_tile + tile] = {begin, static_cast<int>(least(size, range.items.end - begin)),
                                               range.depth, range.first_bucket, has_equal_pivots};
    }
  }
};

}  // namespace fieldfare::kernels::sorting
