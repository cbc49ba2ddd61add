#include "fieldfare/solvers/eigen/small_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "fieldfare/base/error.hpp"
#include "fieldfare/kernels/dense/blas.hpp"

// lapacke.h takes its complex types from these.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

namespace fieldfare::solvers::eigen {
namespace {

/// Of a square norm. What is kept has lost six digits at most, so it is still orthogonal to ten.
constexpr double least_remainder = 1e-12;

/// Threads gain nothing on these sizes, and would change the rounding.
kernels::BlasThreads one_thread() { return kernels::BlasThreads(Device::cpu(1)); }

/// Replaces a matrix with the upper triangle R for which it is R' R.
bool factor_cholesky(SmallMatrix& a) {
  const int order = a.rows();
  if (LAPACKE_dpotrf(LAPACK_ROW_MAJOR, 'U', order, a.data(), order) != 0) return false;
  for (int row = 1; row < order; ++row) std::fill_n(&a(row, 0), row, 0.0);
  return true;
}

}  // namespace

SmallMatrix SmallMatrix::diagonal(const std::vector<double>& entries) {
  const int order = std::ssize(entries);
  SmallMatrix result(order, order);
  for (int i = 0; i < order; ++i) result(i, i) = entries[i];
  return result;
}

bool SmallMatrix::is_finite() const {
  return std::ranges::all_of(values_, [](double value) { return std::isfinite(value); });
}

SmallMatrix SmallMatrix::transposed() const {
  SmallMatrix result(columns_, rows_);
  for (int i = 0; i < rows_; ++i) {
    for (int j = 0; j < columns_; ++j) result(j, i) = (*this)(i, j);
  }
  return result;
}

SmallMatrix SmallMatrix::block(int first_row, int first_column, int rows, int columns) const {
  SmallMatrix result(rows, columns);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) result(i, j) = (*this)(first_row + i, first_column + j);
  }
  return result;
}

SmallMatrix SmallMatrix::select_columns(const std::vector<int>& chosen) const {
  SmallMatrix result(rows_, std::ssize(chosen));
  for (int i = 0; i < rows_; ++i) {
    for (int j = 0; j < result.columns_; ++j) result(i, j) = (*this)(i, chosen[j]);
  }
  return result;
}

void SmallMatrix::set_block(int first_row, int first_column, const SmallMatrix& block) {
  for (int i = 0; i < block.rows_; ++i) {
    for (int j = 0; j < block.columns_; ++j) (*this)(first_row + i, first_column + j) = block(i, j);
  }
}

SmallMatrix operator*(const SmallMatrix& a, const SmallMatrix& b) {
  FF_ASSERT(a.columns() == b.rows());
  SmallMatrix product(a.rows(), b.columns());
  if (a.values().empty() || b.values().empty()) return product;
  const auto threads = one_thread();
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, a.rows(), b.columns(), a.columns(), 1, a.values().data(),
              a.columns(), b.values().data(), b.columns(), 0, product.data(), b.columns());
  return product;
}

SmallMatrix symmetric_from_blocks(const SmallMatrix& a, const SmallMatrix& b, const SmallMatrix& c) {
  const int split = a.rows(), order = split + c.rows();
  SmallMatrix whole(order, order);
  whole.set_block(0, 0, a);
  whole.set_block(0, split, b);
  whole.set_block(split, 0, b.transposed());
  whole.set_block(split, split, c);
  for (int i = 0; i < order; ++i) {
    for (int j = 0; j < i; ++j) whole(i, j) = whole(j, i) = (whole(i, j) + whole(j, i)) / 2;
  }
  return whole;
}

SmallMatrix orthonormal_columns(SmallMatrix a) {
  const int kept = std::min(a.rows(), a.columns());
  if (kept == 0) return {a.rows(), 0};
  const auto threads = one_thread();
  std::vector<double> reflectors(kept);
  LAPACKE_dgeqrf(LAPACK_ROW_MAJOR, a.rows(), a.columns(), a.data(), a.columns(), reflectors.data());
  LAPACKE_dorgqr(LAPACK_ROW_MAJOR, a.rows(), kept, kept, a.data(), a.columns(), reflectors.data());
  return a.block(0, 0, a.rows(), kept);
}

SmallMatrix orthonormalising(SmallMatrix gram, const std::vector<double>& squares) {
  const int order = gram.rows();
  if (order == 0) return {};
  std::vector<double> scales(order), values(order);
  std::ranges::transform(squares, scales.begin(), [](double square) { return square > 0 ? 1 / std::sqrt(square) : 0; });
  for (int i = 0; i < order; ++i) {
    for (int j = 0; j < order; ++j) gram(i, j) = scales[i] * gram(i, j) * scales[j];
  }
  const auto threads = one_thread();
  if (LAPACKE_dsyev(LAPACK_ROW_MAJOR, 'V', 'U', order, gram.data(), order, values.data()) != 0) return {order, 0};
  const int dropped = std::ranges::upper_bound(values, least_remainder) - values.begin();
  SmallMatrix combinations(order, order - dropped);
  for (int i = 0; i < order; ++i) {
    for (int j = dropped; j < order; ++j) combinations(i, j - dropped) = scales[i] * gram(i, j) / std::sqrt(values[j]);
  }
  return combinations;
}

// With stiffness = K' K and mass = M' M, the values are the squares of the singular values of K / M. Jacobi's method
// finds those to full relative accuracy, where the usual one errs by epsilon times the largest.
std::optional<RitzPairs> solve_definite_pencil(SmallMatrix stiffness, SmallMatrix mass) {
  const int order = stiffness.rows();
  if (order == 0) return RitzPairs{};
  const auto threads = one_thread();
  if (!factor_cholesky(stiffness) || !factor_cholesky(mass)) return std::nullopt;
  const auto divide_by_mass_factor = [&](CBLAS_SIDE side, SmallMatrix& a) {
    cblas_dtrsm(CblasRowMajor, side, CblasUpper, CblasNoTrans, CblasNonUnit, order, order, 1, mass.data(), order,
                a.data(), order);
  };
  divide_by_mass_factor(CblasRight, stiffness);

  std::vector<double> singular(order);
  SmallMatrix right(order, order);
  std::array<double, 6> statistics{};  // The first scales the singular values.
  if (LAPACKE_dgesvj(LAPACK_ROW_MAJOR, 'G', 'U', 'V', order, order, stiffness.data(), order, singular.data(), order,
                     right.data(), order, statistics.data()) < 0) {
    return std::nullopt;
  }
  divide_by_mass_factor(CblasLeft, right);

  RitzPairs pairs;
  std::vector<int> rising;
  for (int j = order - 1; j >= 0; --j) {
    rising.push_back(j);
    pairs.values.push_back(std::pow(statistics[0] * singular[j], 2));
  }
  pairs.vectors = right.select_columns(rising);
  return pairs;
}

}  // namespace fieldfare::solvers::eigen
