// One row of a cell's element matrix at a time: what straight cells, curved cells and faces give, and what becomes of
// it. No element matrix is ever whole in memory.
#pragma once

#include <cstdint>

#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/kernels/integrate/contraction.hpp"
#include "fieldfare/kernels/integrate/lanes.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::fem::assembly {

/// Columns are computed two at a time. Every order has an even number of nodes.
using Pair = kernels::Lanes<double>;

/// The blocks of two columns.
template <int kComponents>
using Blocks = kernels::Square<Pair, kComponents>;

/// Their product with vector j of `count`. The columns are the first two of `nodes`.
template <int kComponents>
FF_HD std::array<double, kComponents> times(const Blocks<kComponents>& blocks, const int* nodes, Span<const double> x,
                                            int count, int j) {
  Pair values[kComponents];
  FF_ALWAYS_UNROLL for (int q = 0; q < kComponents; ++q) {
    values[q] =
        Pair{x[(Index{nodes[0]} * kComponents + q) * count + j], x[(Index{nodes[1]} * kComponents + q) * count + j]};
  }
  std::array<double, kComponents> product;
  FF_ALWAYS_UNROLL for (int p = 0; p < kComponents; ++p) {
    const Pair sum = kernels::combine<kComponents>(blocks[p].data(), values);
    product[p] = sum[0] + sum[1];
  }
  return product;
}

/// Finds the columns of one row of a matrix.
class ColumnFinder {
 public:
  FF_HD ColumnFinder(const int* columns, int size) : columns_(columns), size_(size) {
#ifndef __CUDA_ARCH__
    for (int place = 0; place < size; ++place)
      guesses_[columns[place] & (guess_count - 1)] = static_cast<std::uint16_t>(place);
#endif
  }

  /// The row has that column.
  FF_HD int place_of(int column) const {
#ifndef __CUDA_ARCH__
    if (const int guess = guesses_[column & (guess_count - 1)]; columns_[guess] == column) [[likely]]
      return guess;
#endif
    int low = 0;
    for (int left = size_; left > 1; left -= left / 2) low += columns_[low + left / 2] <= column ? left / 2 : 0;
    return low;
  }

 private:
  const int* columns_;
  int size_;
#ifndef __CUDA_ARCH__
  // A row's columns are near in number, so their low bits nearly always tell them apart. Only those are ever set. A
  // GPU's thread has no room for this.
  static constexpr int guess_count = 1 << 14;
  std::uint16_t guesses_[guess_count];
#endif
};

/// Adds the cells' rows at a node to its row of a matrix.
template <int kComponents>
class MatrixRow {
 public:
  using Target = kernels::CsrView<double>;

  FF_HD MatrixRow(const Target& matrix, Index node)
      : size_(static_cast<int>(matrix.starts[node + 1] - matrix.starts[node])),
        values_(&matrix.values[matrix.starts[node] * block]),
        finder_(&matrix.columns[matrix.starts[node]], size_) {}

  FF_HD void clear() {
    for (Index i = 0; i < size_ * block; ++i) values_[i] = 0;
  }

  FF_HD void add(const Blocks<kComponents>& blocks, const int* nodes) {
    FF_ALWAYS_UNROLL for (int lane = 0; lane < 2; ++lane) {
      double* value = values_ + finder_.place_of(nodes[lane]) * block;
      FF_ALWAYS_UNROLL for (int p = 0; p < kComponents; ++p) {
        FF_ALWAYS_UNROLL for (int q = 0; q < kComponents; ++q)* value++ += blocks[p][q][lane];
      }
    }
  }

 private:
  static constexpr Index block = Index{kComponents} * kComponents;

  int size_;
  double* values_;
  ColumnFinder finder_;
};

struct Product {
  Span<const double> x;
  Span<double> y;
  int count;
};

/// Adds the products of the cells' rows at a node to its numbers of y.
template <int kComponents>
class ProductRow {
 public:
  using Target = Product;

  FF_HD ProductRow(const Target& product, Index node)
      : x_(product.x), y_(&product.y[node * kComponents * product.count]), count_(product.count) {}

  FF_HD void clear() {
    for (int i = 0; i < kComponents * count_; ++i) y_[i] = 0;
  }

  FF_HD void add(const Blocks<kComponents>& blocks, const int* nodes) {
    for (int j = 0; j < count_; ++j) {
      const auto product = times<kComponents>(blocks, nodes, x_, count_, j);
      FF_ALWAYS_UNROLL for (int p = 0; p < kComponents; ++p) y_[p * count_ + j] += product[p];
    }
  }

 private:
  Span<const double> x_;
  double* y_;
  int count_;
};

}  // namespace fieldfare::fem::assembly
