#include "fieldfare/solvers/automatic/inspection.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

#include "fieldfare/solvers/scalars.hpp"

namespace fieldfare::solvers::automatic {
namespace {

using scalars::epsilon;

/// As a share of a row. Sums in another order leave about this much.
constexpr double rounding_asymmetry = 1e-13;

template <class T>
auto entries_of(const HostCsr<T>& matrix, Index row) {
  return std::views::iota(matrix.starts[row], matrix.starts[row + 1]);
}

template <class T>
T value_at(const HostCsr<T>& matrix, Index row, Index column) {
  const Index entry = kernels::CsrView<const T>{matrix.shape, matrix.starts, matrix.columns}.find(row, column);
  return entry < 0 ? T{} : matrix.values[entry];
}

template <class T>
void measure_rows(const HostCsr<T>& matrix, Structure<T>& structure, int threads) {
  const Index order = matrix.shape.rows();
  structure.diagonal.resize(order);
  structure.row_sizes.resize(order);
  structure.fixed.resize(order);
  bool sum_to_zero = true;
#pragma omp parallel for num_threads(threads) reduction(&& : sum_to_zero)
  for (Index row = 0; row < order; ++row) {
    T sum{}, diagonal{};
    double others = 0;
    for (const Index k : entries_of(matrix, row)) {
      sum += matrix.values[k];
      if (matrix.columns[k] == row) {
        diagonal = matrix.values[k];
      } else {
        others += magnitude(matrix.values[k]);
      }
    }
    structure.diagonal[row] = diagonal;
    structure.row_sizes[row] = others + magnitude(diagonal);
    structure.fixed[row] = others == 0;
    sum_to_zero = sum_to_zero && magnitude(sum) <= 8 * epsilon * structure.row_sizes[row];
  }
  structure.rows_sum_to_zero = sum_to_zero;
  const auto empty = std::ranges::find(structure.row_sizes, 0.0);
  if (empty != structure.row_sizes.end()) structure.empty_row = empty - structure.row_sizes.begin();
}

template <class T>
void measure_symmetry(const HostCsr<T>& matrix, Structure<T>& structure, int threads) {
  double from_transpose = 0, from_adjoint = 0, among_free = 0;
#pragma omp parallel for num_threads(threads) reduction(max : from_transpose, from_adjoint, among_free)
  for (Index row = 0; row < matrix.shape.rows(); ++row) {
    double transpose = 0, adjoint = 0, free = 0;
    for (const Index k : entries_of(matrix, row)) {
      const T value = matrix.values[k], mirror = value_at(matrix, matrix.columns[k], row);
      transpose += magnitude(value - mirror);
      if constexpr (kernels::is_complex<T>) adjoint += magnitude(value - conj(mirror));
      if (!structure.fixed[matrix.columns[k]]) free += magnitude(value - mirror);
    }
    if (structure.row_sizes[row] == 0) continue;
    from_transpose = std::max(from_transpose, transpose / structure.row_sizes[row]);
    from_adjoint = std::max(from_adjoint, adjoint / structure.row_sizes[row]);
    if (!structure.fixed[row]) among_free = std::max(among_free, free / structure.row_sizes[row]);
  }
  structure.symmetric = from_transpose <= rounding_asymmetry;
  structure.hermitian = (kernels::is_complex<T> ? from_adjoint : from_transpose) <= rounding_asymmetry;
  structure.asymmetry = among_free;
}

template <class T>
int common_sign(const Structure<T>& structure, bool with_fixed) {
  bool positive = true, negative = true;
  for (const auto [value, fixed] : std::views::zip(structure.diagonal, structure.fixed)) {
    if (fixed && !with_fixed) continue;
    const double imaginary = std::abs(std::imag(value));
    positive &= std::real(value) * rounding_asymmetry > imaginary;
    negative &= -std::real(value) * rounding_asymmetry > imaginary;
  }
  return positive ? 1 : negative ? -1 : 0;
}

/// The 2-norms of the interleaved vectors, after a division of each row by `size_of(row)`.
template <class T>
std::vector<double> norms(const std::vector<T>& vectors, Index rows, auto size_of) {
  const Index count = std::ssize(vectors) / rows;
  std::vector<double> result(count);
  for (Index row = 0; row < rows; ++row) {
    const double weight = size_of(row) > 0 ? 1 / size_of(row) : 1;
    for (Index j = 0; j < count; ++j) result[j] += std::norm(weight * vectors[row * count + j]);
  }
  for (double& square : result) square = std::sqrt(square);
  return result;
}

template <class T>
double worst_ratio(const std::vector<T>& r, const std::vector<T>& b, Index rows, auto size_of) {
  double worst = 0;
  for (const auto [left, whole] : std::views::zip(norms(r, rows, size_of), norms(b, rows, size_of))) {
    if (left != 0 && (left / whole > worst || std::isnan(left / whole))) worst = left / whole;
  }
  return worst;
}

}  // namespace

template <class T>
Structure<T> inspect(const HostCsr<T>& matrix, int threads) {
  Structure<T> structure;
  measure_rows(matrix, structure, threads);
  measure_symmetry(matrix, structure, threads);
  structure.free_sign = common_sign(structure, false);
  structure.sign = common_sign(structure, true);
  return structure;
}

template <class T>
HostCsr<T> jacobi_matrix(const HostCsr<T>& matrix, const Structure<T>& structure) {
  constexpr double least_share = 1e-8;
  const auto usable = [&](Index row) {
    return magnitude(structure.diagonal[row]) > least_share * structure.row_sizes[row];
  };
  HostCsr<T> inverse{matrix.shape};
  for (int row = 0; row < matrix.shape.rows(); ++row) {
    T pivot = structure.diagonal[row];
    if (!usable(row)) {
      double schur = 0;
      for (const Index k : entries_of(matrix, row)) {
        if (usable(matrix.columns[k]))
          schur += std::norm(matrix.values[k]) / magnitude(structure.diagonal[matrix.columns[k]]);
      }
      pivot = schur > 0 ? schur : structure.row_sizes[row];
    }
    inverse.starts.push_back(row + 1);
    inverse.columns.push_back(row);
    inverse.values.push_back(pivot == T{} ? 1.0 : 1.0 / pivot);
  }
  return inverse;
}

HostCsr<double> symmetric_part(const HostCsr<double>& matrix, const Structure<double>& structure, int threads) {
  const auto visit_kept = [&](auto visit) {
#pragma omp parallel for num_threads(threads)
    for (Index row = 0; row < matrix.shape.rows(); ++row) {
      Index kept = 0;
      for (const Index k : entries_of(matrix, row)) {
        // An entry without a mirror image goes, which cuts fixed unknowns loose as well.
        const double value = matrix.values[k], mirror = value_at(matrix, matrix.columns[k], row);
        if (value != 0 && mirror != 0) visit(row, kept++, matrix.columns[k], (value + mirror) / 2);
      }
    }
  };
  HostCsr<double> part{matrix.shape, std::vector<Index>(matrix.starts.size())};
  visit_kept([&](Index row, Index /*place*/, int /*column*/, double /*mean*/) { ++part.starts[row + 1]; });
  std::partial_sum(part.starts.begin(), part.starts.end(), part.starts.begin());
  part.columns.resize(part.starts.back());
  part.values.resize(part.starts.back());
  visit_kept([&](Index row, Index place, int column, double mean) {
    part.columns[part.starts[row] + place] = column;
    part.values[part.starts[row] + place] = structure.fixed[row] ? std::abs(mean) : mean;
  });
  return part;
}

// By inverse iteration from noise.
template <class T>
double estimate_condition(const HostCsr<T>& matrix, const Structure<T>& structure, const DirectSolver<T>& factors) {
  const Index order = matrix.shape.rows();
  std::vector<double> column_sizes(order);
  std::vector<T> vector(order);
  for (Index row = 0; row < order; ++row) {
    vector[row] = scalars::noise(row);
    for (const Index k : entries_of(matrix, row)) {
      double& size = column_sizes[matrix.columns[k]];
      size = std::max(size, magnitude(matrix.values[k]) / structure.row_sizes[row]);
    }
  }
  const auto length = [&] { return norms(vector, order, [](Index) { return 1.0; })[0]; };
  double condition = 0;
  for (int round = 0; round < 3; ++round) {
    const double before = length();
    for (Index i = 0; i < order; ++i) vector[i] *= structure.row_sizes[i] / before;
    factors.substitute(vector);
    for (Index i = 0; i < order; ++i) vector[i] *= column_sizes[i];
    if (!std::isfinite(length())) return std::numeric_limits<double>::infinity();
    condition = std::max(condition, length());
  }
  return condition;
}

template <class T>
Remainder<T> find_remainder(const HostCsr<T>& matrix, const Structure<T>& structure, const std::vector<T>& b,
                            const std::vector<T>& x, int threads) {
  const Index order = matrix.shape.rows(), count = std::ssize(b) / order;
  std::vector<T> r(b.size());
  Remainder<T> remainder{r};
#pragma omp parallel for num_threads(threads)
  for (Index row = 0; row < order; ++row) {
    for (Index at = row * count, j = 0; j < count; ++at, ++j) {
      T sum = b[at];
      double terms = magnitude(sum);
      for (const Index k : entries_of(matrix, row)) {
        const T term = matrix.values[k] * x[matrix.columns[k] * count + j];
        sum -= term;
        terms += magnitude(term);
      }
      r[at] = sum;
      remainder.values[at] = magnitude(sum) <= 8 * epsilon * terms ? T{} : sum;
    }
  }
  remainder.residual = worst_ratio(r, b, order, [](Index) { return 1.0; });
  remainder.balanced_residual =
      worst_ratio(remainder.values, b, order, [&](Index row) { return structure.row_sizes[row]; });
  return remainder;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FF_INSPECTIONS(T)                                                                             \
  template Structure<T> inspect(const HostCsr<T>&, int);                                              \
  template HostCsr<T> jacobi_matrix(const HostCsr<T>&, const Structure<T>&);                          \
  template double estimate_condition(const HostCsr<T>&, const Structure<T>&, const DirectSolver<T>&); \
  template Remainder<T> find_remainder(const HostCsr<T>&, const Structure<T>&, const std::vector<T>&, \
                                       const std::vector<T>&, int)
// NOLINTEND(bugprone-macro-parentheses)
FF_INSPECTIONS(double);
FF_INSPECTIONS(Complex);

}  // namespace fieldfare::solvers::automatic
