// GPU-Quicksort as Cederman and Tsigas published it: one pivot a pass, first with many blocks to a range and the host
// between passes, then with a block to each range.
#pragma once

#include <vector>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/sort/gpu/block.hpp"
#include "fieldfare/kernels/sort/gpu/merge_runs.hpp"
#include "fieldfare/kernels/sort/gpu/workspace.hpp"

namespace fieldfare::kernels::sorting {

inline constexpr int two_phase_threads = 256;
inline constexpr int largest_bitonic_sort = 1024;

struct TwoPhasePlan {
  Index shared_size;  ///< Larger ranges are split in phase one.
  int block_size;     ///< A block's share of such a range.
  int bitonic_size;
  int splits;  ///< The most on the way to any item.
};

inline TwoPhasePlan two_phase_plan(const GpuLimits& limits, Index size) {
  constexpr int block_size = 16 * two_phase_threads;
  return {std::max<Index>(size / (Index{16} * limits.multiprocessors), block_size), block_size, largest_bitonic_sort,
          most_splits(ceil_log2(size))};
}

/// A range that is not sorted yet.
struct Sequence {
  Interval items;
  bool is_home;
  int splits_left;

  FF_HD Sequence part(Interval within) const { return {within, !is_home, splits_left - 1}; }
};

/// A block's part in splitting a sequence, from one array into the other.
template <class Order>
class Split {
 public:
  using Arrays = typename Order::Arrays;
  struct Shared {
    Index lesser_partials[two_phase_threads / warp_size], greater_partials[two_phase_threads / warp_size];
  };

  FF_DEVICE Split(const Order& order, Arrays home, Arrays scratch, const Sequence& sequence, Interval share,
                  Shared& shared)
      : order_(order),
        home_(home),
        from_(sequence.is_home ? home : scratch),
        to_(sequence.is_home ? scratch : home),
        share_(share),
        pivot_(median_of_three(
            order, [&](Index i) { return order.load(from_, sequence.items.begin + i); }, sequence.items.size())) {
    Index lesser = 0, greater = 0;
    for_own([&](const auto& /*item*/) { ++lesser; }, [&](const auto& /*item*/) { ++greater; });
    lesser_ = block_scan<two_phase_threads>(lesser, shared.lesser_partials);
    greater_ = block_scan<two_phase_threads>(greater, shared.greater_partials);
  }

  FF_DEVICE Index lesser() const { return lesser_.total; }
  FF_DEVICE Index greater() const { return greater_.total; }

  /// Writes the lesser items from the start of `room`, and the greater ones up to its end.
  FF_DEVICE void move(Interval room) const {
    Index low = room.begin + lesser_.before, high = room.end - greater_.total + greater_.before;
    for_own([&](const auto& item) { order_.store(to_, low++, item); },
            [&](const auto& item) { order_.store(to_, high++, item); });
  }

  /// Items equal to the pivot are not moved. They have its bits, so the gap between the sides is filled with it.
  FF_DEVICE void fill(Interval gap) const {
    for (Index i = gap.begin + thread_index(); i < gap.end; i += two_phase_threads) order_.store(home_, i, pivot_);
  }

 private:
  template <class IfLesser, class IfGreater>
  FF_DEVICE void for_own(const IfLesser& if_lesser, const IfGreater& if_greater) const {
    for (Index i = share_.begin + thread_index(); i < share_.end; i += two_phase_threads) {
      const auto item = order_.load(from_, i);
      if (order_(item, pivot_)) {
        if_lesser(item);
      } else if (order_(pivot_, item)) {
        if_greater(item);
      }
    }
  }

  const Order& order_;
  Arrays home_, from_, to_;
  Interval share_;
  typename Order::Item pivot_;
  Scanned<Index> lesser_, greater_;
};

struct SharedSequence {
  Sequence sequence;
  Interval gap;  ///< Shrinks from both ends as blocks take room.
  int first_block;
  int blocks_left;
};

template <class Order>
struct PhaseOne {
  static constexpr int threads = two_phase_threads, blocks_per_multiprocessor = 4;
  struct Shared {
    typename Split<Order>::Shared split;
    Interval room;
    bool is_last;
  };

  Order order;
  typename Order::Arrays home, scratch;
  SharedSequence* sequences;
  const int* sequence_of_block;
  int block_size;

  FF_DEVICE void operator()() const {
    auto& shared = shared_as<Shared>();
    SharedSequence& own = sequences[sequence_of_block[block_index()]];
    const Index begin = own.sequence.items.begin + Index{block_index() - own.first_block} * block_size;
    const Interval share{begin, least(begin + block_size, own.sequence.items.end)};
    const Split<Order> split(order, home, scratch, own.sequence, share, shared.split);
    if (thread_index() == 0) {
      shared.room = {take_from(own.gap.begin, split.lesser()), take_from(own.gap.end, -split.greater())};
    }
    sync_block();
    split.move(shared.room);
    sync_block();
    if (thread_index() == 0) {
      fence();
      shared.is_last = take_from(own.blocks_left, -1) == 1;
      fence();
    }
    sync_block();
    if (shared.is_last) split.fill(load_fresh(&own.gap));
  }
};

template <class Order>
struct PhaseTwo {
  using Arrays = typename Order::Arrays;
  static constexpr int threads = two_phase_threads, blocks_per_multiprocessor = 4;
  struct Shared {
    typename Order::Item items[largest_bitonic_sort];
    typename Split<Order>::Shared split;
    Sequence stack[64];  ///< The shorter side goes first, so each entry halves what is left.
  };

  Order order;
  Arrays home, scratch;
  const Sequence* sequences;
  int bitonic_size;

  FF_DEVICE void operator()() const {
    auto& shared = shared_as<Shared>();
    Sequence sequence = sequences[block_index()];
    for (int waiting = 0;; sequence = shared.stack[--waiting]) {
      while (sequence.items.size() > bitonic_size && sequence.splits_left > 0) {
        sequence = split(sequence, shared.stack[waiting++], shared);
      }
      const Index begin = sequence.items.begin;
      sort_in_block<threads>(order, (sequence.is_home ? home : scratch) + begin, home + begin, scratch + begin,
                             sequence.items.size(), bitonic_size,
                             [&](Arrays from, Arrays to, int size) { bitonic_sort(from, to, size, shared.items); });
      if (waiting == 0) return;
    }
  }

  /// Gives the shorter side.
  FF_DEVICE Sequence split(const Sequence& sequence, Sequence& longer, Shared& shared) const {
    const auto [begin, end] = sequence.items;
    const Split<Order> split(order, home, scratch, sequence, sequence.items, shared.split);
    split.move(sequence.items);
    sync_block();
    const Interval low{begin, begin + split.lesser()}, high{end - split.greater(), end};
    split.fill({low.end, high.begin});
    if (thread_index() == 0) longer = sequence.part(low.size() < high.size() ? high : low);
    sync_block();
    return sequence.part(low.size() < high.size() ? low : high);
  }

  /// In the form in which every comparator points the same way, so that those beyond `size` can be left out.
  FF_DEVICE void bitonic_sort(Arrays from, Arrays to, int size, typename Order::Item* items) const {
    for (int i = thread_index(); i < size; i += threads) items[i] = order.load(from, i);
    sync_block();
    for (int run = 1; run < size; run *= 2) {
      for (int distance = run; distance > 0; distance /= 2) {
        for (int pair = thread_index(); pair < size; pair += threads) {
          const int low = 2 * pair - (pair & (distance - 1)), high = low ^ (distance == run ? 2 * run - 1 : distance);
          if (high >= size) continue;
          compare_exchange(order, items[low], items[high]);
        }
        sync_block();
      }
    }
    for (int i = thread_index(); i < size; i += threads) order.store(to, i, items[i]);
  }
};

/// One sort. The host waits for each pass of phase one.
template <class Order, class Launcher>
class TwoPhase {
 public:
  using Arrays = typename Order::Arrays;

  TwoPhase(Stream& stream, const Launcher& launcher, const Order& order, const TwoPhasePlan& plan, Arrays home)
      : stream_(stream), launcher_(launcher), order_(order), plan_(plan), home_(home) {}

  void sort(Index size) {
    const Workspace workspace(stream_, [&](Workspace& space) { scratch_ = space.take_arrays<Arrays>(size); });
    add({{0, size}, true, plan_.splits});
    while (!large_.empty()) split_large();
    if (small_.empty()) return;
    const Buffer<Sequence> sequences(stream_, small_);
    launch(small_.size(), PhaseTwo<Order>{order_, home_, scratch_, sequences.data(), plan_.bitonic_size});
  }

 private:
  void add(const Sequence& sequence) {
    if (sequence.items.size() > plan_.shared_size && sequence.splits_left > 0) {
      const int blocks = static_cast<int>(divide_up<Index>(sequence.items.size(), plan_.block_size));
      sequence_of_block_.insert(sequence_of_block_.end(), blocks, static_cast<int>(large_.size()));
      large_.push_back({sequence, sequence.items, static_cast<int>(sequence_of_block_.size()) - blocks, blocks});
    } else if (sequence.items.size() > 0) {
      small_.push_back(sequence);
    }
  }

  void split_large() {
    Buffer<SharedSequence> sequences(stream_, large_);
    const Buffer<int> sequence_of_block(stream_, sequence_of_block_);
    launch(sequence_of_block_.size(),
           PhaseOne<Order>{order_, home_, scratch_, sequences.data(), sequence_of_block.data(), plan_.block_size});
    large_.clear();
    sequence_of_block_.clear();
    for (const SharedSequence& split : to_host(sequences)) {
      add(split.sequence.part({split.sequence.items.begin, split.gap.begin}));
      add(split.sequence.part({split.gap.end, split.sequence.items.end}));
    }
  }

  template <class Kernel>
  void launch(std::size_t blocks, const Kernel& kernel) {
    launcher_(stream_, {.blocks = static_cast<int>(blocks), .shared_bytes = sizeof(typename Kernel::Shared)}, kernel);
  }

  Stream& stream_;
  const Launcher& launcher_;
  Order order_;
  TwoPhasePlan plan_;
  Arrays home_, scratch_;
  std::vector<SharedSequence> large_;
  std::vector<int> sequence_of_block_;
  std::vector<Sequence> small_;
};

}  // namespace fieldfare::kernels::sorting
