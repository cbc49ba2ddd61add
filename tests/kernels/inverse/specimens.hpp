// Matrices to invert, and a judge of their inverses that shares no code with the product.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "fieldfare/kernels/inverse/inverse.hpp"

namespace fieldfare::testing {

/// Column-major, without gaps.
struct Specimen {
  int order = 0;
  std::vector<Complex> values;

  Complex& operator()(int row, int column) { return values[row + Index{column} * order]; }
  const Complex& operator()(int row, int column) const { return values[row + Index{column} * order]; }
};

enum class Kind {
  random,
  graded,         ///< Its singular values fall evenly over half of the precision's digits.
  nearly_rank_one,  ///< All but one of them are that small, so its diagonal blocks are ill-conditioned too.
  cyclic,         ///< A shift of the rows, with a zero diagonal and tiny other entries: every step needs its pivot.
  huge,           ///< The square of an entry overflows.
};
inline const std::vector all_kinds{Kind::random, Kind::graded, Kind::nearly_rank_one, Kind::cyclic, Kind::huge};

struct NumberType {
  bool complex;
  double epsilon;
  double largest;
};

template <class T>
inline constexpr NumberType number_type{kernels::is_complex<T>, std::numeric_limits<kernels::RealOf<T>>::epsilon(),
                                        std::numeric_limits<kernels::RealOf<T>>::max()};

/// The same for the same arguments. The type holds its entries exactly.
Specimen make_specimen(Kind kind, int order, NumberType type, unsigned seed = 1);

/// Checks both residuals and the report.
void check_inverse(const Specimen& matrix, const Specimen& inverse, kernels::InverseReport report, NumberType type);
void check_singular(const Specimen& inverse, kernels::InverseReport report, int pivot);

/// Writes a specimen into an array of T.
template <class T>
void put(const Specimen& matrix, T* to, Index row_step, Index column_step) {
  for (int column = 0; column < matrix.order; ++column) {
    for (int row = 0; row < matrix.order; ++row) {
      if constexpr (kernels::is_complex<T>) {
        to[row * row_step + column * column_step] = static_cast<T>(matrix(row, column));
      } else {
        to[row * row_step + column * column_step] = static_cast<T>(matrix(row, column).real());
      }
    }
  }
}

template <class T>
Specimen get(int order, const T* from, Index row_step, Index column_step) {
  Specimen matrix{order, std::vector<Complex>(Index{order} * order)};
  for (int column = 0; column < order; ++column) {
    for (int row = 0; row < order; ++row) matrix(row, column) = from[row * row_step + column * column_step];
  }
  return matrix;
}

/// The first GPU, if there is one.
std::vector<Device> cards();

}  // namespace fieldfare::testing
