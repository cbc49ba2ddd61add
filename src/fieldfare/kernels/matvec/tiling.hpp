// How the dense kernel shares a matrix among threads. It sees memory, not rows and columns: `lines` lines of `length`
// numbers each. A product either combines the lines, with a factor for each, or dots each line with a vector.
#pragma once

#include "fieldfare/base/portable.hpp"
#include "fieldfare/base/types.hpp"

namespace fieldfare::kernels::products {

enum class Sweep { combine, dot, both, symmetric };

struct Lines {
  Index length = 0;
  Index lines = 0;
  Index leading = 0;
  Index members = 1;  ///< Of a batch.
  Index member_stride = 0;
};

/// A block has `lanes` threads along a line, each with 16 bytes of it, for each of `groups` lines, in each of as many
/// members as fill it. Both are powers of two.
struct Tiling {
  static constexpr int threads = 256;
  /// The lines that a thread reads at once, so that enough bytes are on their way.
  static constexpr int depth = 8;

  int lane_bits = 0;
  int group_bits = 0;
  Index tile_length = 0;
  Index tile_lines = 0;
  int strips = 1;  ///< Tiles along a line. With more than one, dots are partial sums.
  int ranges = 1;  ///< Tiles across the lines. With more than one, combinations are partial sums.

  FF_HD int lanes() const { return 1 << lane_bits; }
  FF_HD int groups() const { return 1 << group_bits; }
  FF_HD int block_members() const { return threads >> (lane_bits + group_bits); }
  [[nodiscard]] Index blocks(const Lines& matrix) const {
    return divide_up<Index>(matrix.members, block_members()) * strips * ranges;
  }
};

/// Depends on nothing but its arguments, since it fixes the order of every sum.
Tiling choose_tiling(const Lines& matrix, Sweep sweep, int number_bytes, int multiprocessors);

}  // namespace fieldfare::kernels::products
