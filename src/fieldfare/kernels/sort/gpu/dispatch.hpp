// The kernels that decide what becomes of each bucket or segment. They never look at an item.
#pragma once

#include <limits>

#include "fieldfare/kernels/sort/gpu/choose_pivots.hpp"

namespace fieldfare::kernels::sorting {

/// Takes neighbouring pieces, a thread for each. Large ones become ranges of the next pass, and the others are packed
/// into batches.
struct Dispatcher {
  static constexpr int threads = most_buckets;
  /// A large bucket of equal items needs only copying, which up to this many blocks share.
  static constexpr int most_copies = 1024;
  struct Shared {
    Index offsets[threads + 1];
    Index offset_partials[threads / warp_size];
    int column_partials[threads / warp_size];
    int columns_before[threads + 1];
    int jumps[threads + 1];
    bool leads[threads + 1];
  };

  Plan plan;
  Interval wanted;  ///< Pieces outside it are dropped.
  Place place;
  int next_pass;
  Counters* counters;
  Range* next_ranges;
  Batch* batches;

  /// The threads have just put the pieces' offsets into shared memory. `offsets` is a copy that lasts.
  FF_DEVICE void run(Shared& shared, const Index* offsets, int count, bool holds_equals) const {
    sync_block();
    const int piece = thread_index();
    const Interval items = piece < count ? Interval{shared.offsets[piece], shared.offsets[piece + 1]} : Interval{};
    const bool stands_alone = items.size() > plan.leaf_size() || (items.size() > 0 && !items.meets(wanted));
    const int columns =
        stands_alone ? plan.leaf_columns + 1 : larger(1, divide_up(static_cast<int>(items.size()), plan.height));
    const int end = end_of_batch(shared, count, columns);
    if (!leads_batch(shared, count, end)) return;
    const Interval batch{items.begin, shared.offsets[end]};
    if (batch.size() == 0 || !batch.meets(wanted)) return;
    if (stands_alone && holds_equals) {
      if (place != Place::home) add_copies(items);
    } else if (stands_alone && next_pass < plan.passes) {
      add_range(items);
    } else {
      batches[take_from(counters->batches, 1)] = {batch, offsets + piece, end - piece, place, false};
    }
  }

  /// The first piece that would not fit a batch which starts with this thread's.
  FF_DEVICE int end_of_batch(Shared& shared, int count, int columns) const {
    const int piece = thread_index(), before = block_scan<threads>(columns, shared.column_partials).before;
    shared.columns_before[piece + 1] = before + columns;
    sync_block();
    int end = smaller(piece + 1, count);
    for (int most = count; end < most;) {
      const int middle = (end + most + 1) / 2;
      if (shared.columns_before[middle] - before <= plan.batch_columns) {
        end = middle;
      } else {
        most = middle - 1;
      }
    }
    return end;
  }

  /// The first batch starts at piece 0, and each other where the last ended. Pointer jumping follows that chain.
  FF_DEVICE static bool leads_batch(Shared& shared, int count, int end) {
    const int piece = thread_index();
    bool leads = piece == 0;
    shared.leads[piece] = leads;
    shared.jumps[piece] = end;
    sync_block();
    for (int jump = end, reach = 1; reach < count; reach *= 2) {
      const int further = jump < count ? shared.jumps[jump] : count;
      if (leads && jump < count) shared.leads[jump] = true;
      sync_block();
      shared.jumps[piece] = jump = further;
      leads = shared.leads[piece];
      sync_block();
    }
    return leads;
  }

  FF_DEVICE void add_range(const Interval& items) const {
    Counters::OfPass& pass = counters->passes[next_pass];
    const int depth = plan.depth(items.size(), next_pass);
    next_ranges[take_from(pass.ranges, 1)] = {items, depth, take_from(pass.buckets, (1 << depth) + 1),
                                              take_from(pass.tiles, plan.tiles(items.size()))};
  }

  FF_DEVICE void add_copies(const Interval& items) const {
    const int count = static_cast<int>(least(items.size() / plan.leaf_size(), most_copies));
    const Index size = items.size() / count;
    Batch* const copies = batches + take_from(counters->batches, count);
    for (int i = 0; i < count; ++i) {
      const Index begin = items.begin + i * size;
      copies[i] = {{begin, i + 1 < count ? begin + size : items.end}, nullptr, 1, place, true};
    }
  }
};

/// The third kernel of a pass. A block turns the counts of a range's buckets into offsets, and dispatches them.
struct DispatchBuckets {
  static constexpr int threads = Dispatcher::threads, blocks_per_multiprocessor = 2;
  using Shared = Dispatcher::Shared;
  /// The cursor of a bucket that is not wanted. It stays negative.
  static constexpr Index nowhere = std::numeric_limits<Index>::min() / 2;

  PassTables tables;
  Dispatcher dispatcher;

  FF_DEVICE void operator()() const {
    await_earlier_kernel();
    admit_next_kernel();
    if (block_index() >= tables.counters->ranges) return;
    auto& shared = shared_as<Shared>();
    const Range range = tables.ranges[block_index()];
    const int count = 1 << range.depth, bucket = thread_index(), entry = range.first_bucket + bucket;
    const Index size = bucket < count ? tables.cursors[entry] : 0;
    const bool holds_equals = bucket < count && tables.holds_equals[entry];
    const Index begin = range.items.begin + block_scan<threads>(size, shared.offset_partials).before;
    if (bucket == 0) shared.offsets[0] = tables.offsets[entry] = begin;
    if (bucket < count) {
      shared.offsets[bucket + 1] = tables.offsets[entry + 1] = begin + size;
      tables.cursors[entry] = Interval{begin, begin + size}.meets(dispatcher.wanted) ? begin : nowhere;
    }
    dispatcher.run(shared, tables.offsets + range.first_bucket, count, holds_equals);
  }
};

/// The first kernel of a segmented sort.
struct DispatchSegments {
  static constexpr int threads = Dispatcher::threads, blocks_per_multiprocessor = 2;
  using Shared = Dispatcher::Shared;

  const Index* offsets;
  Index segments;
  Dispatcher dispatcher;

  FF_DEVICE void operator()() const {
    admit_next_kernel();
    auto& shared = shared_as<Shared>();
    const Index first = Index{block_index()} * threads;
    const int count = static_cast<int>(least(segments - first, threads));
    for (int i = thread_index(); i <= count; i += threads) shared.offsets[i] = offsets[first + i];
    dispatcher.run(shared, offsets + first, count, false);
  }
};

}  // namespace fieldfare::kernels::sorting
