// Matrices to invert, and a judge of their inverses that shares no code with the product.
#pragma once

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/kernels/inverse/inverse.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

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
  graded,           ///< Its singular values fall evenly over half of the precision's digits.
  nearly_rank_one,  ///< All but one of them are that small, so its diagonal blocks are ill-conditioned too.
  cyclic,           ///< A shift of the rows, with a zero diagonal and tiny other entries: every step needs its pivot.
  huge,             ///< The square of an entry overflows.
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

inline Specimen product_of(const Specimen& a, const Specimen& b) {
  Specimen c = a;
  const int n = a.order;
  const Complex one = 1, zero = 0;
  if (n == 0) return c;
  const kernels::BlasThreads threads(Device::cpu(1));  // Tests run side by side.
  cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, &one, a.values.data(), n, b.values.data(), n, &zero,
              c.values.data(), n);
  return c;
}

/// With |re| + |im| for an entry's size, as in the report.
inline double one_norm(const Specimen& matrix, double shift = 0) {
  double norm = 0;
  for (int column = 0; column < matrix.order; ++column) {
    double sum = 0;
    for (int row = 0; row < matrix.order; ++row) {
      const Complex entry = matrix(row, column) - (row == column ? shift : 0);
      sum += std::abs(entry.real()) + std::abs(entry.imag());
    }
    if (std::isnan(sum)) return sum;
    norm = std::max(norm, sum);
  }
  return norm;
}

/// The orthonormal sine transform, with its rows shuffled and their signs random.
inline Specimen random_orthogonal(int order, std::mt19937& random) {
  Specimen matrix{order, std::vector<Complex>(Index{order} * order)};
  std::vector<int> waves(order);
  std::ranges::iota(waves, 1);
  std::ranges::shuffle(waves, random);
  for (int column = 0; column < order; ++column) {
    const double scale = (random() % 2 == 0 ? 1 : -1) * std::sqrt(2.0 / (order + 1));
    for (int row = 0; row < order; ++row) {
      matrix(row, column) = scale * std::sin(std::numbers::pi * waves[row] * (column + 1) / (order + 1));
    }
  }
  return matrix;
}

/// The same for the same arguments. The type holds its entries exactly.
inline Specimen make_specimen(Kind kind, int order, NumberType type, unsigned seed = 1) {
  std::mt19937 random(seed + 1000 * order);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const double small = std::sqrt(type.epsilon);
  Specimen matrix{order, std::vector<Complex>(Index{order} * order)};
  for (Complex& entry : matrix.values) entry = {uniform(random), type.complex ? uniform(random) : 0};
  if (kind == Kind::graded) {
    matrix = random_orthogonal(order, random);
    for (int column = 0; column < order; ++column) {
      const Complex value = std::polar(std::pow(small, 1.0 * column / order), type.complex ? uniform(random) : 0);
      for (int row = 0; row < order; ++row) matrix(row, column) *= value;
    }
    matrix = product_of(matrix, random_orthogonal(order, random));
  }
  for (int column = 0; column < order; ++column) {
    for (int row = 0; row < order; ++row) {
      Complex& entry = matrix(row, column);
      if (kind == Kind::nearly_rank_one) entry = std::cos(row) * std::cos(column) + small * order * entry;
      if (kind == Kind::cyclic) entry = row == (column + 1) % order ? 1 : row == column ? 0 : type.epsilon * entry;
      if (kind == Kind::huge) entry *= 1e3 * std::sqrt(type.largest);
      if (type.epsilon > 1e-10) entry = std::complex<float>(entry);
    }
  }
  return matrix;
}

/// Checks both residuals and the report.
inline void check_inverse(const Specimen& matrix, const Specimen& inverse, kernels::InverseReport report,
                          NumberType type) {
  const double condition = one_norm(matrix) * one_norm(inverse);
  REQUIRE_FALSE(report.singular());
  CHECK_THAT(report.condition, WithinRel(condition, 1e-3));  // Sums in single precision.
  // The textbook's bound for partial pivoting is a small multiple of n eps cond(A).
  const double bound = 2 * matrix.order * type.epsilon * condition;
  CHECK(one_norm(product_of(matrix, inverse), 1) <= bound);
  CHECK(one_norm(product_of(inverse, matrix), 1) <= bound);
}

inline void check_singular(const Specimen& inverse, kernels::InverseReport report, int pivot) {
  CHECK(report.singular_pivot == pivot);
  CHECK(std::isinf(report.condition));
  CHECK(std::ranges::all_of(inverse.values, [](Complex entry) { return std::isnan(entry.real()); }));
}

/// The first GPU, if there is one.
inline std::vector<Device> cards() {
  std::vector<Device> devices = available_devices();
  std::erase_if(devices, [](const Device& device) { return !device.is_gpu(); });
  return devices;
}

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

}  // namespace fieldfare::testing
