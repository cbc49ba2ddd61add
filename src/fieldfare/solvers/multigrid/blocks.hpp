#pragma once

#include <limits>
#include <optional>

#include "fieldfare/solvers/multigrid/block.hpp"

namespace fieldfare::solvers {

/// The same matrix in blocks of 3 x 3, if it is square, has single numbers, and these mostly fill such blocks, as those
/// of elasticity do. Products are then faster, and multigrid knows which unknowns share a node.
[[nodiscard]] std::optional<kernels::CsrMatrix<double>> in_node_blocks(Stream& stream,
                                                                       kernels::CsrView<const double> matrix);

namespace multigrid {

/// Merges a node's three rows. It counts their block columns or, given room for them, lists them.
struct MergeNodeRows {
  static constexpr Index grain = row_grain;

  MatrixView matrix;
  Index* starts;
  int* columns = nullptr;

  FF_HD void operator()(Index node) const {
    constexpr int none = std::numeric_limits<int>::max();
    Index at[3], ends[3];
    FF_ALWAYS_UNROLL for (int i = 0; i < 3; ++i) {
      at[i] = matrix.starts[3 * node + i];
      ends[i] = matrix.starts[3 * node + i + 1];
    }
    Index count = 0;
    for (int passed = 0;; ++count) {
      int next = none;
      FF_ALWAYS_UNROLL for (int i = 0; i < 3; ++i) {
        while (at[i] < ends[i] && matrix.columns[at[i]] < passed) ++at[i];
        if (at[i] < ends[i]) next = smaller(next, matrix.columns[at[i]]);
      }
      if (next == none) break;
      if (columns != nullptr) columns[starts[node] + count] = next / 3;
      passed = next / 3 * 3 + 3;
    }
    if (columns == nullptr) starts[node] = count;
  }
};

struct FillNodeBlocks {
  static constexpr Index grain = row_grain;

  MatrixView matrix;
  RowLanes lanes;
  CsrView<double> blocks;

  FF_HD void operator()(Index item) const {
    const Index row = lanes.row(item);
    Index block = blocks.starts[row / 3];
    for (Index entry = matrix.starts[row] + lanes.lane(item); entry < matrix.starts[row + 1]; entry += lanes.count()) {
      const int column = matrix.columns[entry];
      while (blocks.columns[block] < column / 3) ++block;
      blocks.block_at(block)[row % 3 * 3 + column % 3] = matrix.values[entry];
    }
  }
};

}  // namespace multigrid
}  // namespace fieldfare::solvers
