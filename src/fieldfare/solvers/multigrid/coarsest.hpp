#pragma once

#include "fieldfare/solvers/multigrid/scaling.hpp"

namespace fieldfare::solvers::multigrid {

/// The inverse of a small level's scaled matrix. It stays in double precision, since its entries span the condition
/// number. Motions that cost no energy are held by springs, so a semi-definite matrix gives one of its solutions.
class DenseInverse {
 public:
  DenseInverse(Stream& stream, MatrixView matrix, const Scaling& scaling);

  void apply(Stream& stream, Span<const float> b, Span<float> x, int count);

 private:
  Buffer<double> weights_;  ///< They scale the matrix once more, so that its rounding is the same in every row.
  Buffer<double> inverse_;
  Buffer<double> b_, x_;  ///< The vectors end to end.
};

struct WeighUnknown {
  int node_size;
  const double* inverse;
  const double* magnitudes;
  double* weights;

  FF_HD void operator()(Index unknown) const {
    double magnitude = 0;
    for (int i = 0; i < node_size; ++i) {
      const double factor = inverse[unknown * node_size + i];
      magnitude += factor * magnitudes[unknown - unknown % node_size + i] * factor;
    }
    weights[unknown] = magnitude > 0 ? 1 / std::sqrt(magnitude) : 0;
  }
};

/// An item for each number of the dense matrix.
struct FillDense {
  static constexpr Index grain = 4 * row_grain;

  ScaledNumbers matrix;
  Span<const double> weights;
  double* dense;

  FF_HD void operator()(Index item) const {
    const Index row = item / weights.size(), column = item % weights.size();
    dense[item] = row == column && weights[row] == 0 ? 1 : weights[row] * matrix(row, column) * weights[column];
  }
};

/// A number on the diagonal of the inverse, or infinity if it is not positive.
struct Compliance {
  const double* inverse;
  Index order;

  FF_HD double operator()(Index i) const {
    const double value = inverse[i * (order + 1)];
    return value > 0 ? value : std::numeric_limits<double>::infinity();
  }
};

/// Between interleaved vectors of float and separate ones of double.
struct ToDense {
  static constexpr Index grain = 8 * row_grain;

  Span<const double> weights;
  int count;
  const float* from;
  double* to;

  FF_HD void operator()(Index item) const {
    to[item % count * weights.size() + item / count] = weights[item / count] * from[item];
  }
};

struct FromDense {
  static constexpr Index grain = 8 * row_grain;

  Span<const double> weights;
  int count;
  const double* from;
  float* to;

  FF_HD void operator()(Index item) const {
    to[item] = static_cast<float>(weights[item / count] * from[item % count * weights.size() + item / count]);
  }
};

}  // namespace fieldfare::solvers::multigrid
