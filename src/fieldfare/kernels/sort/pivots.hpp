// How a range is split at many pivots at once, on either processor.
//
// 2^depth - 1 sorted pivots make 2^depth buckets, and bucket b takes the items above pivot b - 1, up to and including
// pivot b. Between two equal pivots that would be nothing, so such a bucket takes the items equal to them instead,
// and is then finished.
#pragma once

#include "fieldfare/kernels/sort/orders.hpp"

namespace fieldfare::kernels::sorting {

struct Interval {
  Index begin = 0, end = 0;

  FF_HD Index size() const { return end - begin; }
  FF_HD bool meets(const Interval& other) const { return begin < other.end && other.begin < end; }
};

constexpr Index least(Index a, Index b) { return a < b ? a : b; }

/// The least k with 2^k >= count.
FF_HD int ceil_log2(Index count) {
#ifdef __CUDA_ARCH__
  return count <= 1 ? 0 : 64 - __clzll(count - 1);
#else
  return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1);
#endif
}

/// Where sample `i` of 2^`log_count` lies among `size` items: one in each equal part, at a place that looks random, so
/// that no period of the input matches it.
FF_HD Index sample_place(int i, int log_count, Index size) {
  std::uint32_t hash = (i + static_cast<std::uint32_t>(size)) * 0x9e3779b1U;
  hash = (hash ^ hash >> 15) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
  return ((i * size) >> log_count) + ((hash >> 12) * size >> (20 + log_count));
}

/// The pivot of a two-way split.
template <class Order, class ItemAt>
FF_HD auto median_of_three(const Order& order, const ItemAt& item_at, Index size) {
  return median(order, item_at(sample_place(1, 3, size)), item_at(sample_place(4, 3, size)),
                item_at(sample_place(6, 3, size)));
}

/// Quicksort gives up on a range, for a sort with a better worst case, after this many splits.
constexpr int most_splits(int halvings) { return 2 * halvings + 4; }

/// The pivot at a node of the search tree. The root is node 1, and the children of n are 2n and 2n + 1.
FF_HD int pivot_at_node(int node, int depth) {
  const int level = ceil_log2(node + 1) - 1;
  return ((2 * node + 1) << (depth - 1 - level)) - (1 << depth) - 1;
}

/// Whether a bucket holds only copies of one item.
template <class Order, class Item>
FF_HD bool is_equality_bucket(const Order& order, const Item* pivots, int depth, int bucket) {
  return bucket > 0 && bucket + 1 < 1 << depth && !order(pivots[bucket - 1], pivots[bucket]);
}

template <class Item>
struct PivotTree {
  const Item* nodes;
  const Item* pivots;
  int depth;
  bool has_equal_pivots;

  /// Several items at once, so that their searches overlap.
  template <class Order, int kCount>
  FF_HD void classify(const Order& order, const Item (&items)[kCount], int (&buckets)[kCount]) const {
#ifdef __CUDA_ARCH__
    constexpr unsigned step = sizeof(Item);  // Counting in bytes saves a GPU an instruction at each level.
    const auto node_at = [&](unsigned at) { return at_byte(nodes, at); };
#else
    constexpr unsigned step = 1;
    const auto node_at = [&](unsigned at) { return nodes[at]; };
#endif
    unsigned at[kCount];
    FF_ALWAYS_UNROLL for (unsigned& node : at) node = step;
    FF_ROLLED for (int level = 0; level < depth; ++level) {
      FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) { at[i] = 2 * at[i] + order(node_at(at[i]), items[i]) * step; }
    }
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) buckets[i] = static_cast<int>(at[i] / step) - (1 << depth);
    if (!has_equal_pivots) return;
    FF_ALWAYS_UNROLL for (int i = 0; i < kCount; ++i) {
      const int next = smaller(buckets[i] + 1, (1 << depth) - 2);
      buckets[i] = order(items[i], pivots[next]) ? buckets[i] : larger(buckets[i], next);
    }
  }
};

}  // namespace fieldfare::kernels::sorting
