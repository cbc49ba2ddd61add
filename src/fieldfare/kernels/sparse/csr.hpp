// Compressed sparse rows whose entries are dense blocks: the form in which matrices are built and exchanged.
// Functions here take float, double and Complex. Bad arguments throw std::invalid_argument.
#pragma once

#include <concepts>
#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels {

struct BlockShape {
  int rows = 1;
  int columns = 1;

  [[nodiscard]] FF_HD int size() const { return rows * columns; }
  friend bool operator==(const BlockShape&, const BlockShape&) = default;
};

struct CsrShape {
  Index block_rows = 0;
  Index block_columns = 0;
  BlockShape block;

  /// In numbers, not blocks.
  [[nodiscard]] FF_HD Index rows() const { return block_rows * block.rows; }
  [[nodiscard]] FF_HD Index columns() const { return block_columns * block.columns; }
  friend bool operator==(const CsrShape&, const CsrShape&) = default;
};

/// A borrowed matrix, for kernels. Block row i holds the entries from `starts[i]` up to `starts[i + 1]`.
template <class T>
struct CsrView {
  CsrShape shape;
  Span<const Index> starts;  ///< One more than there are block rows. The first is 0.
  Span<const int> columns;   ///< The block column of each entry. They rise along a row.
  Span<T> values;            ///< Each entry's block, row by row.

  [[nodiscard]] FF_HD Index entries() const { return columns.size(); }
  [[nodiscard]] FF_HD T* block_at(Index entry) const { return values.data() + entry * shape.block.size(); }

  /// The entry at that block row and block column, or -1.
  [[nodiscard]] FF_HD Index find(Index row, Index column) const {
    Index low = starts[row];
    Index high = starts[row + 1];
    while (low < high) {
      const Index middle = (low + high) / 2;
      if (columns[middle] == column) return middle;
      if (columns[middle] < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return -1;
  }

  /// The same pattern with other values.
  template <class U>
  [[nodiscard]] CsrView<U> with_values(Span<U> others) const {
    return {shape, starts, columns, others};
  }
  template <std::same_as<const T> U>
  operator CsrView<U>() const {
    return with_values<const T>(values);
  }
};

/// Owns what a CsrView borrows. Whoever builds one on the device fills the buffers and keeps the view's promises.
template <class T>
struct CsrMatrix {
  CsrShape shape;
  Buffer<Index> starts;
  Buffer<int> columns;
  Buffer<T> values;

  [[nodiscard]] Index entries() const { return columns.size(); }
  [[nodiscard]] CsrView<T> view() { return {shape, starts.view(), columns.view(), values.view()}; }
  [[nodiscard]] CsrView<const T> view() const { return {shape, starts.view(), columns.view(), values.view()}; }
  operator CsrView<const T>() const& { return view(); }
};

/// The same arrays on the host.
template <class T>
struct HostCsr {
  CsrShape shape;
  std::vector<Index> starts{0};
  std::vector<int> columns;
  std::vector<T> values;
};

/// A matrix as an argument. Another argument decides T, so that this one may be a CsrMatrix or any view.
template <class T>
using GivenCsr = std::type_identity_t<CsrView<const T>>;

/// Throws, naming the first bad row, unless the view's promises hold. It waits for the stream.
template <class T>
void validate(Stream& stream, CsrView<const T> matrix);

/// Validates.
template <class T>
CsrMatrix<T> upload(Stream& stream, const HostCsr<T>& host) {
  CsrMatrix<T> matrix{host.shape, {stream, host.starts}, {stream, host.columns}, {stream, host.values}};
  validate<T>(stream, matrix);
  return matrix;
}

template <class T>
HostCsr<T> download(const CsrMatrix<T>& matrix) {
  return {matrix.shape, to_host(matrix.starts), to_host(matrix.columns), to_host(matrix.values)};
}

/// y = A x for `count` vectors: number i of vector j lies at i * count + j. For more than a few products, use Mcto.
template <class T>
void multiply(Stream& stream, GivenCsr<T> matrix, std::type_identity_t<Span<const T>> x, Span<T> y, int count = 1);

/// One number for each row of a square matrix, zero where none is stored.
template <class T>
void diagonal(Stream& stream, GivenCsr<T> matrix, Span<T> result);

}  // namespace fieldfare::kernels

/// Calls the macro for each type that a sparse matrix may hold.
#define FF_FOR_EACH_SPARSE_SCALAR(macro) \
  macro(float);                          \
  macro(double);                         \
  macro(std::complex<double>)
