#pragma once

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/solvers/multigrid/block.hpp"

namespace fieldfare::solvers::multigrid {

/// The pattern of a matrix's transpose. It serves any values on the matrix's pattern.
class Transposition {
 public:
  Transposition(Stream& stream, MatrixView matrix);

  /// For float and double.
  template <class Real>
  [[nodiscard]] Buffer<Real> values(Stream& stream, CsrView<const Real> matrix) const;

  template <class Real>
  [[nodiscard]] CsrView<const Real> view(const Buffer<Real>& values) const {
    return {shape_, starts_.view(), columns_.view(), values.view()};
  }

 private:
  CsrShape shape_;
  Buffer<Index> starts_;
  Buffer<int> columns_;
  Buffer<int> places_;  ///< Of each entry, within its row of the matrix.
};

/// Counts each column's entries, and gives each entry a turn among them, in no fixed order.
struct DrawTurn {
  static constexpr Index grain = 4 * row_grain;

  const int* columns;
  Index* counts;
  int* turns;

  FF_HD void operator()(Index entry) const { turns[entry] = static_cast<int>(atomic_add(counts[columns[entry]], 1)); }
};

struct ListByColumn {
  static constexpr Index grain = row_grain;

  MatrixView matrix;
  RowLanes lanes;
  const Index* column_starts;
  const int* turns;
  int* rows;
  int* places;

  FF_HD void operator()(Index item) const {
    const Index row = lanes.row(item);
    const Index begin = matrix.starts[row];
    for (Index entry = begin + lanes.lane(item); entry < matrix.starts[row + 1]; entry += lanes.count()) {
      const Index to = column_starts[matrix.columns[entry]] + turns[entry];
      rows[to] = static_cast<int>(row);
      places[to] = static_cast<int>(entry - begin);
    }
  }
};

template <class Real>
struct GatherTransposed {
  static constexpr Index grain = 4 * row_grain;

  CsrView<const Real> matrix;
  const int* rows;
  const int* places;
  Real* values;

  FF_HD void operator()(Index entry) const {
    const BlockShape block = matrix.shape.block;
    const Real* from = matrix.block_at(matrix.starts[rows[entry]] + places[entry]);
    Real* to = values + entry * block.size();
    for (int j = 0; j < block.columns; ++j) {
      for (Index i = 0; i < block.rows; ++i) *to++ = from[i * block.columns + j];
    }
  }
};

}  // namespace fieldfare::solvers::multigrid
