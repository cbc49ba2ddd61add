// The cycle works on matrices that are scaled to identity blocks on the diagonal. A Jacobi sweep then needs no
// diagonal, and single precision meets neither units nor contrasts.
#pragma once

#include <cstdint>
#include <limits>

#include "fieldfare/solvers/multigrid/block.hpp"

namespace fieldfare::solvers::multigrid {

/// A pivot below this share of its unknown's magnitude is rounding, left of a motion that costs no energy.
inline constexpr double negligible_pivot = 1e-14;

/// Of a level, whose diagonal block at each node is U^T U. The scaled matrix is K A K^T, where K inverts U^T.
struct Scaling {
  int node_size = 1;
  Buffer<double> upper;    ///< U
  Buffer<double> inverse;  ///< K
  /// For each unknown, the size of the terms that its diagonal was summed from. Its rounding is in proportion.
  Buffer<double> magnitudes;
  Buffer<std::uint8_t> fixed;  ///< For each node, a bit for each unknown that is coupled to no other.
  double largest_inverse = 0;  ///< On the diagonal of K.

  [[nodiscard]] Index nodes() const { return fixed.size(); }
};

/// An empty `near_null` stands for identity blocks.
inline int near_null_count(const Scaling& scaling, const Buffer<double>& near_null) {
  return near_null.size() > 0 ? static_cast<int>(near_null.size() / scaling.magnitudes.size()) : scaling.node_size;
}

enum class Provenance {
  assembled,   ///< The diagonal gives the magnitudes. Throws SolveError if it is negative or not finite.
  aggregated,  ///< The prolongation was normalised to make them one.
};

[[nodiscard]] Scaling scaling_of(Stream& stream, MatrixView matrix, Provenance provenance);

/// The values of L M R^T, for block diagonal L and R.
[[nodiscard]] Buffer<float> scaled_values(Stream& stream, const Buffer<double>& left, MatrixView matrix,
                                          const Buffer<double>& right);

/// Single numbers of K A K^T, in double precision.
struct ScaledNumbers {
  MatrixView matrix;
  const double* inverse;

  [[nodiscard]] FF_HD int node_size() const { return matrix.shape.block.rows; }

  FF_HD double operator()(Index row, Index column) const {
    const int size = node_size();
    const Index entry = matrix.find(row / size, column / size);
    double sum = 0;
    for (int i = 0; entry >= 0 && i < size; ++i) {
      for (int j = 0; j < size; ++j) {
        sum += inverse[row * size + i] * matrix.block_at(entry)[i * size + j] * inverse[column * size + j];
      }
    }
    return sum;
  }
};

/// Gives the largest number on the diagonal of K, or NaN for a block that no definite matrix has.
template <int kSize>
struct FactorNode {
  MatrixView matrix;
  Provenance provenance;
  double* upper;
  double* inverse;
  double* magnitudes;
  std::uint8_t* fixed;

  FF_HD double operator()(Index node) const {
    using Square = Block<kSize, kSize>;
    const Index entry = matrix.find(node, node);
    const Square diagonal = entry < 0 ? Square{} : Square::at(matrix.values.data(), entry);
    Block<kSize, 1> floors;
    bool is_sound = true;
    FF_UNROLL for (int i = 0; i < kSize; ++i) {
      const double magnitude = provenance == Provenance::assembled ? diagonal(i, i) : 1;
      is_sound = is_sound && magnitude >= 0 && std::isfinite(diagonal(i, i));
      magnitudes[node * kSize + i] = magnitude;
      floors(i, 0) = negligible_pivot * magnitude;
    }
    const Cholesky<kSize> factors(diagonal, floors);
    factors.upper.put(upper, node);
    factors.inverse.put(inverse, node);
    fixed[node] = provenance == Provenance::assembled ? uncoupled(node) : 0;

    double largest = 0;
    FF_UNROLL for (int i = 0; i < kSize; ++i) largest = std::fmax(largest, factors.inverse(i, i));
    return is_sound ? largest : std::numeric_limits<double>::quiet_NaN();
  }

  [[nodiscard]] FF_HD unsigned uncoupled(Index node) const {
    unsigned bits = (1U << kSize) - 1;
    for (Index entry = matrix.starts[node]; bits != 0 && entry < matrix.starts[node + 1]; ++entry) {
      const bool is_own = matrix.columns[entry] == node;
      for (int i = 0; i < kSize * kSize; ++i) {
        if (matrix.block_at(entry)[i] != 0 && !(is_own && i % (kSize + 1) == 0)) bits &= ~(1U << i / kSize);
      }
    }
    return bits;
  }
};

template <int kRows, int kColumns>
struct ScaleEntries {
  static constexpr Index grain = row_grain;

  MatrixView matrix;
  RowLanes lanes;
  const double* left;
  const double* right;
  float* values;

  FF_HD void operator()(Index item) const {
    const Index row = lanes.row(item);
    const auto before = Block<kRows, kRows>::at(left, row);
    for (Index entry = matrix.starts[row] + lanes.lane(item); entry < matrix.starts[row + 1]; entry += lanes.count()) {
      const auto after = Block<kColumns, kColumns>::at(right, matrix.columns[entry]).transposed();
      (before * Block<kRows, kColumns>::at(matrix.values.data(), entry) * after).put(values, entry);
    }
  }
};

}  // namespace fieldfare::solvers::multigrid
