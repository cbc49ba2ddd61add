// The sorts on a CPU. All threads make one pass with many pivots, and then each takes buckets and quicksorts them.
#pragma once

#include <functional>
#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/sort/cpu/quicksort.hpp"
#include "fieldfare/kernels/sort/segments.hpp"

namespace fieldfare::kernels::sorting {

/// Calls task(i) for each i below `count`, on whichever thread is free.
void share_tasks(int threads, Index count, const std::function<void(Index)>& task);

/// The items of one pass, by bucket. Only the buckets that meet the wanted ranks are filled.
template <class Order>
class Buckets {
 public:
  using Arrays = typename Order::Arrays;
  using Item = typename Order::Item;
  static constexpr int depth = 8, count = 1 << depth;

  Buckets(Stream& stream, const Order& order, Arrays from, Index size, Interval wanted)
      : order_(order), from_(from), size_(size), labels_(stream, size, unset), items_(stream, size, unset) {
    const int threads = stream.device().threads();
    choose_pivots();
    cursors_.resize(least(Index{4} * threads, divide_up<Index>(size, 4096)));
    share_tasks(threads, std::ssize(cursors_), [&](Index share) { classify(share); });
    count_to_cursors();
    share_tasks(threads, std::ssize(cursors_), [&](Index share) { scatter(share, wanted); });
  }

  [[nodiscard]] Interval interval(Index bucket) const { return {offsets_[bucket], offsets_[bucket + 1]}; }
  [[nodiscard]] bool holds_equals(int bucket) const { return is_equality_bucket(order_, pivots_, depth, bucket); }
  [[nodiscard]] Item* items() { return items_.data(); }

 private:
  void choose_pivots() {
    const int log_samples = depth + std::clamp(ceil_log2(size_) - 16, 1, 4);
    std::vector<Item> samples(1 << log_samples);
    for (int i = 0; i < 1 << log_samples; ++i) samples[i] = order_.load(from_, sample_place(i, log_samples, size_));
    quicksort(order_, samples.data(), std::ssize(samples));
    for (int i = 1; i < count; ++i) pivots_[i - 1] = samples[(i << (log_samples - depth)) - 1];
    for (int i = 1; i < count; ++i) {
      nodes_[i] = pivots_[pivot_at_node(i, depth)];
      has_equal_pivots_ |= holds_equals(i);
    }
  }

  [[nodiscard]] Interval items_of(Index share) const {
    return {size_ * share / std::ssize(cursors_), size_ * (share + 1) / std::ssize(cursors_)};
  }

  void classify(Index share) {
    constexpr int at_once = 8;
    const Order order = order_;
    const Arrays from = from_;
    const PivotTree<Item> tree{nodes_, pivots_, depth, has_equal_pivots_};
    std::uint8_t* const labels = labels_.data();
    std::array<Index, count> counts{};
    const auto label = [&]<int kCount>(Index first) FF_INLINED {
      Item items[kCount];
      int buckets[kCount];
      FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) items[i] = order.load(from, first + i);
      tree.classify(order, items, buckets);
      FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i)++ counts[labels[first + i] = buckets[i]];
    };
    auto [i, end] = items_of(share);
    for (; i + at_once <= end; i += at_once) label.template operator()<at_once>(i);
    for (; i < end; ++i) label.template operator()<1>(i);
    cursors_[share] = counts;
  }

  void count_to_cursors() {
    Index next = 0;
    for (int bucket = 0; bucket < count; ++bucket) {
      for (auto& cursors : cursors_) next += std::exchange(cursors[bucket], next);
      offsets_[bucket + 1] = next;
    }
  }

  void scatter(Index share, Interval wanted) {
    const Order order = order_;
    const Arrays from = from_;
    const std::uint8_t* const labels = labels_.data();
    Item* cursors[count];
    for (int bucket = 0; bucket < count; ++bucket) {
      cursors[bucket] = interval(bucket).meets(wanted) ? items() + cursors_[share][bucket] : nullptr;
    }
    for (auto [i, end] = items_of(share); i < end; ++i) {
      if (Item*& cursor = cursors[labels[i]]) *cursor++ = order.load(from, i);
    }
  }

  Order order_;
  Arrays from_;
  Index size_;
  Buffer<std::uint8_t> labels_;
  Buffer<Item> items_;
  Item pivots_[count] = {}, nodes_[count] = {};
  bool has_equal_pivots_ = false;
  std::vector<std::array<Index, count>> cursors_;  ///< By share of the input. At first they are counts.
  Index offsets_[count + 1] = {};
};

template <class Order>
struct CpuSorts {
  using Arrays = typename Order::Arrays;
  using Item = typename Order::Item;
  /// Up to here, one thread is quicker.
  static constexpr Index serial_size = 1 << 13;

  static void sort(Stream& stream, const Order& order, Arrays items, Index size);
  static void sort_segments(Stream& stream, const Order& order, Arrays items, Index size, Span<const Index> offsets);
  static void select(Stream& stream, const Order& order, Arrays items, Index size, Interval ranks, Arrays selected);

 private:
  /// Finishes items that are already in order, or in reverse. Others it leaves at the first that shows it.
  static bool sort_if_monotonic(const Order order, Arrays items, Index size) {
    const bool falls = order(order.load(items, size - 1), order.load(items, 0));
    for (Index i = 1; i < size; ++i) {
      if (order(order.load(items, i - falls), order.load(items, i - !falls))) return false;
    }
    for (Index low = 0, high = size - 1; falls && low < high; ++low, --high) {
      const Item item = items.load(low);
      items.store(low, items.load(high));
      items.store(high, item);
    }
    return true;
  }

  static void store(const Order order, const Item* items, Index size, Arrays to) {
    for (Index i = 0; i < size; ++i) order.store(to, i, items[i]);
  }

  static void select_serially(const Order order, Arrays items, Index size, Interval ranks, Arrays selected,
                              std::vector<Item>& room) {
    if (std::ssize(room) < size) room.resize(size);
    Item* const sorted = room.data();
    for (Index i = 0; i < size; ++i) sorted[i] = order.load(items, i);
    quicksort(order, sorted, size);
    store(order, sorted + ranks.begin, ranks.size(), selected);
  }
};

template <class Order>
void CpuSorts<Order>::sort(Stream& stream, const Order& order, Arrays items, Index size) {
  if (!sort_if_monotonic(order, items, size)) select(stream, order, items, size, {0, size}, items);
}

template <class Order>
void CpuSorts<Order>::sort_segments(Stream& stream, const Order& order, Arrays items, Index size,
                                    Span<const Index> offsets) {
  require_valid_segments(longest_segment(offsets, size), size);
  const int threads = stream.device().threads();
  const Index shared_size = std::max(serial_size, least(size / (Index{4} * threads), 1 << 20));
  // Short segments are gathered into tasks of about `serial_size` items. Long ones take all threads in turn.
  std::vector<Index> task_starts{0};
  for (Index i = 1; i < offsets.size(); ++i) {
    const Index length = offsets[i] - offsets[i - 1];
    if (length > shared_size) sort(stream, order, items + offsets[i - 1], length);
    if (offsets[i] - offsets[task_starts.back()] >= serial_size || i + 1 == offsets.size()) task_starts.push_back(i);
  }
  share_tasks(threads, std::ssize(task_starts) - 1, [&](Index task) {
    std::vector<Item> room;
    for (Index i = task_starts[task]; i < task_starts[task + 1]; ++i) {
      const Index length = offsets[i + 1] - offsets[i];
      const Arrays segment = items + offsets[i];
      if (length <= shared_size) select_serially(order, segment, length, {0, length}, segment, room);
    }
  });
}

template <class Order>
void CpuSorts<Order>::select(Stream& stream, const Order& order, Arrays items, Index size, Interval ranks,
                             Arrays selected) {
  if (size <= serial_size) {
    std::vector<Item> room;
    return select_serially(order, items, size, ranks, selected, room);
  }
  Buckets<Order> buckets(stream, order, items, size, ranks);
  share_tasks(stream.device().threads(), buckets.count, [&](Index bucket) {
    const Interval own = buckets.interval(bucket);
    if (!own.meets(ranks)) return;
    if (!buckets.holds_equals(static_cast<int>(bucket))) quicksort(order, buckets.items() + own.begin, own.size());
    const Index begin = std::max(own.begin, ranks.begin), end = std::min(own.end, ranks.end);
    store(order, buckets.items() + begin, end - begin, selected + (begin - ranks.begin));
  });
}

}  // namespace fieldfare::kernels::sorting
