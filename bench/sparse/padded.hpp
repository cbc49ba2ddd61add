// The two classic padded formats, as peers. Padding has the value 0 and the column -1.
#pragma once

#include "fieldfare/kernels/sparse/csr.hpp"
#include "sparse/patterns.hpp"

namespace fieldfare::bench {

inline constexpr int cto_lanes = 16;
inline constexpr int ell_slice_rows = 32;

/// Rows are stored in slices, column by column, and padded to the slice's longest. CTO has one row in a slice.
struct Padding {
  int slice_rows;
  std::vector<int> order;  ///< The row at each place.
  std::vector<int> starts{0};
};

Padding cto_padding(const Pattern& pattern);
/// Sorted by length within windows of 1024 rows.
Padding sliced_ell_padding(const Pattern& pattern);

template <class T>
struct PaddedView {
  Index rows;
  int slice_rows;
  int* order;
  int* starts;
  int* columns;
  T* values;
};

/// An item for each place, up to the end of the last slice.
template <class T>
struct PadRow {
  kernels::CsrView<const T> from;
  PaddedView<T> to;

  FF_HD void operator()(Index place) const {
    const Index slice = place / to.slice_rows;
    Index entry = place < to.rows ? from.starts[to.order[place]] : 0;
    const Index end = place < to.rows ? from.starts[to.order[place] + 1] : 0;
    for (Index at = to.starts[slice] + place % to.slice_rows; at < to.starts[slice + 1]; at += to.slice_rows, ++entry) {
      to.columns[at] = entry < end ? from.columns[entry] : -1;
      to.values[at] = entry < end ? from.values[entry] : T{};
    }
  }
};

template <class T>
struct PaddedProduct {
  PaddedView<T> matrix;
  const T* x;
  T* y;

  [[nodiscard]] FF_HD T sum(int begin, int end, int stride) const {
    T total{};
    for (int at = begin; at < end; at += stride) {
      total = kernels::multiply_add(matrix.values[at], x[larger(matrix.columns[at], 0)], total);
    }
    return total;
  }
};

template <class T>
struct SlicedEllProduct : PaddedProduct<T> {
  FF_HD void operator()(Index place) const {
    const int* starts = this->matrix.starts + place / ell_slice_rows;
    this->y[this->matrix.order[place]] =
        this->sum(starts[0] + static_cast<int>(place % ell_slice_rows), starts[1], ell_slice_rows);
  }
};

/// Only in a build with CUDA.
template <class T>
void multiply_cto(Stream& stream, const PaddedProduct<T>& product);

}  // namespace fieldfare::bench
