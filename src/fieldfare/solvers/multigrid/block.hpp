// The small dense blocks of multigrid's matrices, and how kernels go over them.
#pragma once

#include <cmath>
#include <type_traits>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::solvers::multigrid {

using kernels::BlockShape;
using kernels::CsrMatrix;
using kernels::CsrShape;
using kernels::CsrView;
using Matrix = CsrMatrix<double>;
using MatrixView = CsrView<const double>;

/// The `grain` of kernels whose items are a row or an entry.
inline constexpr Index row_grain = 512;

/// Row by row, as in a CsrMatrix.
template <int kRows, int kColumns>
struct Block {
  static constexpr int size = kRows * kColumns;
  double values[size];

  FF_HD double& operator()(int row, int column) { return values[row * kColumns + column]; }
  FF_HD double operator()(int row, int column) const { return values[row * kColumns + column]; }

  /// The block at that place in an array of them.
  template <class Real>
  FF_HD static Block at(const Real* blocks, Index place) {
    Block block;
    FF_ALWAYS_UNROLL for (int i = 0; i < size; ++i) block.values[i] = blocks[place * size + i];
    return block;
  }
  template <class Real>
  FF_HD void put(Real* blocks, Index place) const {
    FF_ALWAYS_UNROLL for (int i = 0; i < size; ++i) blocks[place * size + i] = static_cast<Real>(values[i]);
  }

  FF_HD static Block identity() {
    Block block{};
    FF_ALWAYS_UNROLL for (int i = 0; i < smaller(kRows, kColumns); ++i) block(i, i) = 1;
    return block;
  }

  FF_HD void add(double factor, const Block& other) {
    FF_ALWAYS_UNROLL for (int i = 0; i < size; ++i) values[i] += factor * other.values[i];
  }

  [[nodiscard]] FF_HD Block<kColumns, kRows> transposed() const {
    Block<kColumns, kRows> result;
    FF_ALWAYS_UNROLL for (int i = 0; i < kRows; ++i) {
      FF_ALWAYS_UNROLL for (int j = 0; j < kColumns; ++j) result(j, i) = (*this)(i, j);
    }
    return result;
  }
};

/// sum += a b, on blocks that may lie anywhere.
template <int kRows, int kInner, int kColumns>
FF_HD void add_product(double* __restrict sum, const double* a, const double* b) {
  FF_UNROLL for (int i = 0; i < kRows; ++i) {
    FF_ALWAYS_UNROLL for (int k = 0; k < kInner; ++k) {
      const double factor = a[i * kInner + k];
      FF_ALWAYS_UNROLL for (int j = 0; j < kColumns; ++j) sum[i * kColumns + j] += factor * b[k * kColumns + j];
    }
  }
}

template <int kRows, int kInner, int kColumns>
FF_HD Block<kRows, kColumns> operator*(const Block<kRows, kInner>& a, const Block<kInner, kColumns>& b) {
  Block<kRows, kColumns> product{};
  add_product<kRows, kInner, kColumns>(product.values, a.values, b.values);
  return product;
}

/// A = U^T U for a semi-definite block. An unknown whose pivot is no more than its floor depends on those before it:
/// its rows of both members are zero.
template <int kSize>
struct Cholesky {
  Block<kSize, kSize> upper{};
  Block<kSize, kSize> inverse{};  ///< Of U^T.

  FF_HD Cholesky(const Block<kSize, kSize>& a, const Block<kSize, 1>& floors) {
    FF_UNROLL for (int i = 0; i < kSize; ++i) {
      FF_UNROLL for (int j = i; j < kSize; ++j) {
        upper(i, j) = a(i, j);
        FF_UNROLL for (int k = 0; k < i; ++k) upper(i, j) -= upper(k, i) * upper(k, j);
      }
      const double scale = upper(i, i) > floors(i, 0) ? 1 / std::sqrt(upper(i, i)) : 0;
      FF_UNROLL for (int j = i; j < kSize; ++j) upper(i, j) *= scale;
      inverse(i, i) = scale;
      FF_UNROLL for (int j = 0; j < i; ++j) {
        FF_UNROLL for (int k = j; k < i; ++k) inverse(i, j) -= scale * upper(k, i) * inverse(k, j);
      }
    }
  }
};

/// Shares each row's entries among neighbouring items of `for_each`, so that a GPU reads them together.
struct RowLanes {
  int shift = 0;

  static RowLanes on(const Device& device, Index rows, Index entries) {
    RowLanes lanes;
    while (device.is_gpu() && lanes.shift < 5 && (rows << (lanes.shift + 1)) < entries) ++lanes.shift;
    return lanes;
  }
  [[nodiscard]] Index items(Index rows) const { return rows << shift; }
  [[nodiscard]] FF_HD int count() const { return 1 << shift; }
  [[nodiscard]] FF_HD Index row(Index item) const { return item >> shift; }
  [[nodiscard]] FF_HD int lane(Index item) const { return static_cast<int>(item) & (count() - 1); }
};

/// Calls `action.operator()<kSize>()` for the unknowns of a node.
template <class Action>
auto with_node_size(int size, Action action) {
  if (size == 1) return action.template operator()<1>();
  if (size == 3) return action.template operator()<3>();
  FF_ASSERT(size == 6);
  return action.template operator()<6>();
}

/// Calls `action.operator()<kFine, kCoarse>()` for the blocks of a matrix or a prolongation.
template <class Action>
auto with_block_shape(BlockShape shape, Action action) {
  if (shape == BlockShape{3, 6}) return action.template operator()<3, 6>();
  FF_ASSERT(shape.rows == shape.columns);
  return with_node_size(shape.rows, [&]<int kSize> { return action.template operator()<kSize, kSize>(); });
}

}  // namespace fieldfare::solvers::multigrid
