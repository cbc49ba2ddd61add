#pragma once

#include <limits>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::kernels::sparse {

template <class T>
auto* in_kernel(T* numbers) {
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const InKernel<T>, InKernel<T>>*>(numbers);
}

template <class T>
CsrView<const InKernel<T>> in_kernel(CsrView<const T> matrix) {
  return matrix.with_values(Span{in_kernel(matrix.values.data()), matrix.values.size()});
}

FF_HD bool starts_are_right(const CsrShape& shape, Index entries, Index row, Index begin, Index end) {
  return (row == 0 ? begin == 0 : begin >= 0) && begin <= end &&
         (row + 1 == shape.block_rows ? end == entries : end <= entries);
}

/// Minus the row if it is bad, so that the maximum names the first.
struct MarkBadRow {
  static constexpr Index none = std::numeric_limits<Index>::lowest();

  CsrShape shape;
  Span<const Index> starts;
  Span<const int> columns;

  FF_HD Index operator()(Index row) const {
    const Index begin = starts[row];
    const Index end = starts[row + 1];
    if (!starts_are_right(shape, columns.size(), row, begin, end)) return -row;
    int last = -1;
    for (Index entry = begin; entry < end; ++entry) {
      if (columns[entry] <= last) return -row;
      last = columns[entry];
    }
    return last < shape.block_columns ? none : -row;
  }
};

/// An item for each number of the result.
template <class T>
struct CsrProduct {
  static constexpr Index grain = 256;

  CsrView<const T> matrix;
  const T* x;
  T* y;
  int count;

  FF_HD void operator()(Index item) const {
    const BlockShape block = matrix.shape.block;
    y[item] = block.size() == 1 && count == 1
                  ? sum(item, 0, 0, {}, 1)
                  : sum(item / count / block.rows, static_cast<int>(item / count % block.rows),
                        static_cast<int>(item % count), block, count);
  }

  /// The block and the count are arguments so that the commonest case sees them as constants.
  [[nodiscard]] FF_HD T sum(Index block_row, int row, int vector, BlockShape block, int vectors) const {
    T total{};
    for (Index entry = matrix.starts[block_row]; entry < matrix.starts[block_row + 1]; ++entry) {
      const T* values = matrix.values.data() + (entry * block.rows + row) * block.columns;
      const T* inputs = x + Index{matrix.columns[entry]} * block.columns * vectors + vector;
      for (Index j = 0; j < block.columns; ++j) total = multiply_add(values[j], inputs[j * vectors], total);
    }
    return total;
  }
};

template <class T>
struct ReadDiagonal {
  static constexpr Index grain = 512;

  CsrView<const T> matrix;
  T* result;

  FF_HD void operator()(Index i) const {
    const BlockShape block = matrix.shape.block;
    const Index entry = matrix.find(i / block.rows, i / block.columns);
    result[i] = entry < 0 ? T{} : matrix.block_at(entry)[i % block.rows * block.columns + i % block.columns];
  }
};

}  // namespace fieldfare::kernels::sparse
