#pragma once

#include "fieldfare/kernels/require.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::kernels::sparse {

/// What can be checked without reading the device's memory.
template <class T>
void require_sizes(const CsrView<const T>& matrix) {
  const auto& [rows, columns, block] = matrix.shape;
  constexpr Index most = std::numeric_limits<int>::max();
  require(block.rows > 0 && block.columns > 0, "A sparse matrix cannot have blocks of {} x {}.", block.rows,
          block.columns);
  require(rows >= 0 && columns >= 0 && rows <= most / block.rows && columns <= most / block.columns,
          "A sparse matrix has from 0 to {} rows and columns, not {} x {} blocks of {} x {}.", most, rows, columns,
          block.rows, block.columns);
  require(matrix.starts.size() == rows + 1, "A sparse matrix of {} rows needs {} row starts, not {}.", rows, rows + 1,
          matrix.starts.size());
  require(matrix.values.size() == matrix.entries() * block.size(),
          "A sparse matrix with {} entries of {} x {} needs {} values, not {}.", matrix.entries(), block.rows,
          block.columns, matrix.entries() * block.size(), matrix.values.size());
}

template <class T>
void require_vectors(Index rows, Index columns, Span<const T> x, Span<T> y, int count) {
  require(count > 0, "A product takes one vector or more, not {}.", count);
  require(x.size() == columns * count && y.size() == rows * count,
          "A {} x {} matrix and {} vectors need {} numbers in and {} out, not {} and {}.", rows, columns, count,
          columns * count, rows * count, x.size(), y.size());
  require_apart(y, x);
}

}  // namespace fieldfare::kernels::sparse
