// Quicksort with many pivots a pass. The host launches a fixed number of passes and then the leaves, and never waits:
// which ranges are still large is known only on the device.
#pragma once

#include <algorithm>
#include <cstddef>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/sort/gpu/dispatch.hpp"
#include "fieldfare/kernels/sort/gpu/scatter.hpp"
#include "fieldfare/kernels/sort/gpu/sort_leaves.hpp"
#include "fieldfare/kernels/sort/gpu/workspace.hpp"

namespace fieldfare::kernels::sorting {

/// For `size` items, of which the longest segment has `longest`.
template <class Order>
Plan plan_for(const GpuLimits& limits, Index size, Index longest) {
  using Mover = Scatter<typename Order::Arrays>;
  Plan plan{.height = TeamSort<Order>::height, .leaf_columns = team_threads, .cheap_depth = 7};
  plan.bucket_size = plan.leaf_size() * 2 / 7;
  plan.deepest = std::min(deepest_tree, ceil_log2(plan.leaf_size() + 1) - 4);  // Eight samples a bucket must fit.
  if (longest > plan.leaf_size()) {
    plan.passes = std::min(most_passes, divide_up(plan.halvings(longest), plan.deepest));
  }

  // A small sort is spread over all multiprocessors, and a large one leaves room for two blocks on each.
  const Index share = divide_up<Index>(size, Index{2} * limits.multiprocessors);
  plan.batch_columns = static_cast<int>(std::clamp<Index>(3 * share / 2 / plan.height, warp_size, team_threads));
  plan.tile_size = static_cast<int>(std::min<Index>(divide_up<Index>(share, 1024) * 1024, Mover::largest_tile));
  const int room = std::max(limits.shared_bytes / 2 - 1024, std::min(limits.shared_bytes, 64 << 10));
  while (Mover::shared_bytes(plan.tile_size) > room) plan.tile_size -= Mover::threads;
  return plan;
}

/// One sort, from `input` to `home`, which may be the same. Only the `wanted` places of `home` are sure to be filled.
template <class Order, class Launcher>
class ManyPivots {
 public:
  using Arrays = typename Order::Arrays;
  using Item = typename Order::Item;

  ManyPivots(Stream& stream, const Launcher& launcher, const Order& order, const Plan& plan, Arrays input, Arrays home,
             Index size, Interval wanted)
      : stream_(stream), launcher_(launcher), order_(order), plan_(plan), size_(size), wanted_(wanted) {
    at(Place::input) = input;
    at(Place::home) = at(Place::scratch) = home;  // Only passes need scratch of its own.
  }

  void sort() {
    if (plan_.passes == 0) {
      return launch(
          1, SortLeaves<Order>{
                 order_, places_, plan_.leaf_size(), nullptr, nullptr, {{0, size_}, nullptr, 1, Place::input, false}});
    }
    const Workspace workspace(stream_, [&](Workspace& space) { lay_out(space, 1); });
    run_passes(true);
  }

  void sort_segments(Span<const Index> offsets) {
    const Index segments = offsets.size() - 1;
    const Workspace workspace(stream_, [&](Workspace& space) { lay_out(space, segments); });
    stream_.zero(counters_, sizeof(Counters));
    launch(divide_up<Index>(segments, Dispatcher::threads), DispatchSegments{offsets.data(), segments, dispatcher(0)});
    run_passes(false);
  }

 private:
  struct Pass {
    Index most_ranges, most_tiles;
    PassTables tables;
    Item* pivots;
  };

  /// Where the items lie after so many passes.
  static Place place_after(int passes) {
    return passes == 0 ? Place::input : passes % 2 == 1 ? Place::scratch : Place::home;
  }
  Arrays& at(Place place) { return places_[static_cast<int>(place)]; }

  /// Gives each list the most room that any input could need.
  void lay_out(Workspace& space, Index segments) {
    const Index leaves = size_ / plan_.leaf_size();
    // Two batches in a row have more than `batch_columns` between them, unless a block of the dispatcher ends there.
    const auto batches_of = [&](Index pieces, Index blocks) {
      return std::min(pieces, 2 * (size_ / plan_.height + pieces) / plan_.batch_columns + blocks + 1);
    };
    counters_ = space.take<Counters>(1);
    most_batches_ = batches_of(segments, divide_up<Index>(segments, Dispatcher::threads));
    Index pieces = segments, most_of_one_pass = most_batches_;
    for (int i = 0; i < plan_.passes; ++i) {
      const Index ranges = std::min(pieces, leaves), tiles = size_ / plan_.tile_size + ranges;
      pieces = std::min(ranges << plan_.deepest, (size_ / plan_.bucket_size + ranges) << (Plan::spare_halvings + 1));
      const Index entries = pieces + ranges;
      passes_[i] = {
          ranges,
          tiles,
          {counters_ == nullptr ? nullptr : counters_->passes + i, space.take<Range>(ranges), space.take<Tile>(tiles),
           space.take<Index>(entries), space.take<Index>(entries), space.take<bool>(entries)},
          space.take<Item>(entries)};
      most_of_one_pass = std::max(most_of_one_pass, batches_of(pieces, ranges));
      most_batches_ += batches_of(pieces, ranges);
    }
    batches_ = space.take<Batch>(most_batches_ + leaves);
    // Enough that a block rarely takes a second batch.
    leaf_blocks_ = std::min(most_of_one_pass, 3 * (size_ / plan_.height + segments) / 2 / plan_.batch_columns + 1);
    if (plan_.passes == 0) return;
    labels_ = space.take<BucketLabel>(size_);
    at(Place::scratch) = space.take_arrays<Arrays>(size_);
  }

  Dispatcher dispatcher(int next_pass) const {
    Range* const ranges = next_pass < plan_.passes ? passes_[next_pass].tables.ranges : nullptr;
    return {plan_, wanted_, place_after(next_pass), next_pass, counters_, ranges, batches_};
  }

  void run_passes(bool starts_at_root) {
    for (int i = 0; i < plan_.passes; ++i) {
      const auto& [ranges, tiles, tables, pivots] = passes_[i];
      const Arrays from = at(place_after(i)), to = at(place_after(i + 1));
      Counters* const fresh = starts_at_root && i == 0 ? counters_ : nullptr;
      const Range root{{0, size_}, plan_.depth(size_, 0), 0, 0};
      launch(ranges, ChoosePivots<Order>{order_, from, plan_, tables, pivots, fresh, root});
      launch(tiles, Classify<Order>{order_, from, tables, pivots, labels_});
      launch(ranges, DispatchBuckets{tables, dispatcher(i + 1)});
      launch(tiles, Scatter<Arrays>{from, to, tables, labels_, plan_.tile_size},
             Scatter<Arrays>::shared_bytes(plan_.tile_size));
    }
    launch(leaf_blocks_, SortLeaves<Order>{order_, places_, plan_.leaf_size(), batches_, &counters_->batches});
  }

  template <class Kernel>
  void launch(Index blocks, const Kernel& kernel, int shared_bytes = sizeof(typename Kernel::Shared)) {
    launcher_(stream_, {.blocks = static_cast<int>(blocks), .shared_bytes = shared_bytes, .early = has_launched_},
              kernel);
    has_launched_ = true;
  }

  Stream& stream_;
  const Launcher& launcher_;
  Order order_;
  Plan plan_;
  Index size_;
  Interval wanted_;
  std::array<Arrays, 3> places_;
  Pass passes_[most_passes] = {};
  Counters* counters_ = nullptr;
  Batch* batches_ = nullptr;
  BucketLabel* labels_ = nullptr;
  Index most_batches_ = 0, leaf_blocks_ = 0;
  bool has_launched_ = false;
};

}  // namespace fieldfare::kernels::sorting
