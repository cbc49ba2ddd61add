// What can be learnt of a square matrix of single numbers, double or Complex, by reading it on the host.
#pragma once

#include <optional>

#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/solvers/automatic/direct.hpp"

namespace fieldfare::solvers::automatic {

using kernels::HostCsr;

/// A row with nothing but its diagonal is called fixed. Many programs impose boundary values so, and leave the column.
template <class T>
struct Structure {
  std::vector<T> diagonal;
  std::vector<double> row_sizes;  ///< The sum of the magnitudes in each.
  std::vector<char> fixed;
  bool symmetric = false, hermitian = false;  ///< To rounding.
  /// The largest share of a row by which it differs from its column, leaving out fixed unknowns.
  double asymmetry = 0;
  int free_sign = 0;  ///< 1 or -1 if the diagonal is real and has that sign in all rows that are not fixed.
  int sign = 0;       ///< The same for all rows.
  std::optional<Index> empty_row;
  bool rows_sum_to_zero = false;
};

template <class T>
Structure<T> inspect(const HostCsr<T>& matrix, int threads);

/// The inverse of the diagonal. Where that is zero, an estimate of the Schur complement's takes its place.
template <class T>
HostCsr<T> jacobi_matrix(const HostCsr<T>& matrix, const Structure<T>& structure);

/// (A + A') / 2 with fixed unknowns cut loose and given a positive diagonal.
HostCsr<double> symmetric_part(const HostCsr<double>& matrix, const Structure<double>& structure, int threads);

/// A lower estimate for the matrix with its rows and columns scaled to a size of one.
template <class T>
double estimate_condition(const HostCsr<T>& matrix, const Structure<T>& structure, const DirectSolver<T>& factors);

template <class T>
struct Remainder {
  std::vector<T> values;  ///< B - A X, but zero where that is within its own rounding.
  double residual = 0;    ///< Relative, of the worst right side.
  /// The same for `values`, with each equation divided by the size of its row.
  double balanced_residual = 0;
};

template <class T>
Remainder<T> find_remainder(const HostCsr<T>& matrix, const Structure<T>& structure, const std::vector<T>& b,
                            const std::vector<T>& x, int threads);

/// Within a factor of 1.5 of the modulus, and much cheaper.
inline double magnitude(double value) { return std::abs(value); }
inline double magnitude(Complex value) { return std::abs(value.real()) + std::abs(value.imag()); }

}  // namespace fieldfare::solvers::automatic
