// What the kernels of the many-pivot sort hand one another. It all stays on the device.
#pragma once

#include "fieldfare/kernels/sort/pivots.hpp"

namespace fieldfare::kernels::sorting {

/// A pass makes up to 2^9 buckets of a range, so that a block has a thread for each.
inline constexpr int deepest_tree = 9;
inline constexpr int most_buckets = 1 << deepest_tree;
inline constexpr int most_passes = 8;

/// Too large for the chip: a pass will split it.
struct Range {
  Interval items;
  int depth;         ///< Of its tree of pivots.
  int first_bucket;  ///< In the pass's tables, where it has an entry for each bucket and one more.
  int first_tile;
};

/// A block's share of a range.
struct Tile {
  Index begin;
  int size;
  int depth;
  int first_bucket;
  bool has_equal_pivots;
};

/// Where items lie. Passes move them from `input` to `scratch`, and then between that and `home`, where they end.
enum class Place : std::uint8_t { input, scratch, home };

/// A block's share of the final kernel: neighbouring pieces, each a bucket or segment, that it sorts side by side.
struct Batch {
  Interval items;
  const Index* offsets;  ///< Of the pieces, if there are several.
  int pieces;
  Place place;
  bool is_sorted;
};

/// How much of each list is filled.
struct Counters {
  struct OfPass {
    int ranges, tiles, buckets;
  };
  OfPass passes[most_passes];
  int batches;
};

/// The sizes that a sort works with, in items unless said.
struct Plan {
  static constexpr int spare_halvings = 2;

  int height;         ///< Of a thread's column.
  int leaf_columns;   ///< The most that a block sorts on the chip.
  int batch_columns;  ///< A batch takes no further piece that would bring it over this.
  int bucket_size;    ///< The mean that the last pass aims to stay under.
  int deepest;        ///< Of the trees of pivots.
  int cheap_depth;    ///< Up to here, a pass is bound by memory.
  int tile_size;
  int passes;

  FF_HD int leaf_size() const { return leaf_columns * height; }
  FF_HD int halvings(Index size) const { return ceil_log2(divide_up<Index>(size, bucket_size)); }
  FF_HD int tiles(Index size) const { return static_cast<int>(divide_up<Index>(size, tile_size)); }

  /// Spreads the halvings that a range needs evenly over the fewest passes. Where a pass can make a few more at little
  /// cost it does, since smaller buckets need fewer merges.
  FF_HD int depth(Index size, int pass) const {
    const int needed = halvings(size), steps = smaller(passes - pass, divide_up(needed, deepest));
    const int generous = smaller(cheap_depth, divide_up(needed + spare_halvings, steps));
    return smaller(deepest, larger(divide_up(needed, steps), generous));
  }

  /// Eight samples for each `bucket_size` items keep all but a few buckets in a million on the chip. An earlier pass
  /// takes 16 a bucket. There is always a column of them, and they fit on the chip.
  FF_HD int log_samples(Index size, int depth) const {
    return smaller(larger(smaller(halvings(size) + 3, depth + 4), 7), ceil_log2(leaf_size() + 1) - 1);
  }
};

}  // namespace fieldfare::kernels::sorting
