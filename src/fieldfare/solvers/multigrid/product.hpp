// Products of two sparse matrices. Each number is summed in the order of the first factor's row, on any device.
#pragma once

#include <limits>
#include <optional>

#include "fieldfare/solvers/multigrid/block.hpp"

namespace fieldfare::solvers::multigrid {

/// A B, or nothing if that has more than `most_entries` blocks. The blocks are those of a level and its transfers.
[[nodiscard]] std::optional<Matrix> product(Stream& stream, MatrixView a, MatrixView b,
                                            Index most_entries = std::numeric_limits<Index>::max());

/// Calls `action.operator()<kRows, kInner, kColumns>()` for the blocks of A P or of R (A P).
template <class Action>
void with_product_shape(BlockShape a, BlockShape b, Action action) {
  FF_ASSERT(a.columns == b.rows);
  with_block_shape(b, [&]<int kFine, int kCoarse> {
    if (a.rows == kFine) return action.template operator()<kFine, kFine, kCoarse>();
    FF_ASSERT(a.rows == kCoarse);
    action.template operator()<kCoarse, kFine, kCoarse>();
  });
}

}  // namespace fieldfare::solvers::multigrid
