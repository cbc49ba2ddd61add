#include "fieldfare/post/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "fieldfare/base/error.hpp"

namespace fieldfare {
namespace {

constexpr double rounding = std::numeric_limits<double>::epsilon();

/// The loops below spell out complex products, since the library's check for infinities keeps them from vectorising.
const double* parts(std::span<const Complex> vector) { return reinterpret_cast<const double*>(vector.data()); }

/// With a `sign` of -1, `a` is conjugated.
Complex sum_of_products(std::span<const Complex> a, std::span<const Complex> b, double sign) {
  const double* x = parts(a);
  const double* y = parts(b);
  double real_real = 0, real_imag = 0, imag_real = 0, imag_imag = 0;
  for (std::size_t i = 0; i < 2 * a.size(); i += 2) {
    real_real += x[i] * y[i];
    real_imag += x[i] * y[i + 1];
    imag_real += x[i + 1] * y[i];
    imag_imag += x[i + 1] * y[i + 1];
  }
  return {real_real - sign * imag_imag, real_imag + sign * imag_real};
}

Matrix column_products(const Matrix& a, const Matrix& b, double sign) {
  Matrix result(a.columns(), b.columns());
  for (Index j = 0; j < b.columns(); ++j) {
    for (Index i = 0; i < a.columns(); ++i) result(i, j) = sum_of_products(a.column(i), b.column(j), sign);
  }
  return result;
}

/// Givens's rotation that takes (a, b) to (r, 0).
class Rotation {
 public:
  Rotation(Complex a, Complex b) {
    const double radius = std::sqrt(std::norm(a) + std::norm(b));
    if (radius == 0) return;
    cosine_ = a / radius;
    sine_ = b / radius;
  }

  /// Turns rows `i` and `i + 1` of the matrix and its columns alike, and the columns of the basis. The rows hold
  /// nothing before `first_column`, nor the columns after `last_row`.
  void apply(Matrix& matrix, Matrix& basis, Index i, Index first_column, Index last_row) const {
    for (Index column = first_column; column < matrix.columns(); ++column) {
      turn(matrix(i, column), matrix(i + 1, column), std::conj(cosine_), std::conj(sine_));
    }
    for (Index row = 0; row <= last_row; ++row) turn(matrix(row, i), matrix(row, i + 1), cosine_, sine_);
    for (Index row = 0; row < basis.rows(); ++row) turn(basis(row, i), basis(row, i + 1), cosine_, sine_);
  }

 private:
  static void turn(Complex& a, Complex& b, Complex cosine, Complex sine) {
    const Complex first = cosine * a + sine * b;
    b = std::conj(cosine) * b - std::conj(sine) * a;
    a = first;
  }

  Complex cosine_ = 1;
  Complex sine_ = 0;
};

/// Wilkinson's: the eigenvalue of the trailing two rows that is nearer to the last entry.
Complex shift_at(const Matrix& matrix, Index last) {
  const Complex half = (matrix(last - 1, last - 1) - matrix(last, last)) / 2.0;
  const Complex root = std::sqrt(half * half + matrix(last - 1, last) * matrix(last, last - 1));
  return matrix(last, last) + (std::norm(half + root) < std::norm(half - root) ? half + root : half - root);
}

/// Makes the matrix triangular by the shifted QR method, and returns the basis in which it is.
Matrix schur(Matrix& matrix, double negligible) {
  const Index size = matrix.rows();
  Matrix basis = Matrix::identity(size);
  for (Index column = 0; column + 2 < size; ++column) {
    for (Index row = size - 2; row > column; --row) {
      Rotation(matrix(row, column), matrix(row + 1, column)).apply(matrix, basis, row, column, size - 1);
    }
  }
  constexpr int most_sweeps = 100;
  for (Index last = size - 1, sweeps = 0; last > 0;) {
    Index first = last;
    while (first > 0 && std::norm(matrix(first, first - 1)) > negligible * negligible) --first;
    if (first == last || ++sweeps > most_sweeps) {
      --last;
      sweeps = 0;
      continue;
    }
    // Now and then another shift breaks the cycle that a matrix such as a permutation would keep up.
    const Complex shift = shift_at(matrix, last) + (sweeps % 10 == 0 ? std::abs(matrix(last, last - 1)) : 0);
    Rotation(matrix(first, first) - shift, matrix(first + 1, first))
        .apply(matrix, basis, first, first, std::min(first + 2, last));
    for (Index i = first + 1; i < last; ++i) {
      Rotation(matrix(i, i - 1), matrix(i + 1, i - 1)).apply(matrix, basis, i, i - 1, std::min(i + 2, last));
    }
  }
  return basis;
}

}  // namespace

Matrix Matrix::identity(Index size) {
  Matrix matrix(size, size);
  for (Index i = 0; i < size; ++i) matrix(i, i) = 1;
  return matrix;
}

Matrix Matrix::columns(Index first, Index count) const {
  Matrix part(rows_, count);
  std::ranges::copy(values().subspan(first * rows_, count * rows_), part.values_.begin());
  return part;
}

Matrix Matrix::columns(std::span<const Index> chosen) const {
  Matrix part(rows_, 0);
  for (const Index number : chosen) part.append(column(number));
  return part;
}

void Matrix::append(std::span<const Complex> column) {
  if (columns_++ == 0) rows_ = std::ssize(column);
  FF_ASSERT(std::ssize(column) == rows_);
  values_.insert(values_.end(), column.begin(), column.end());
}

void Matrix::append(const Matrix& columns) {
  for (Index number = 0; number < columns.columns(); ++number) append(columns.column(number));
}

Complex inner(std::span<const Complex> a, std::span<const Complex> b) { return sum_of_products(a, b, -1); }

Complex bilinear(std::span<const Complex> a, std::span<const Complex> b) { return sum_of_products(a, b, 1); }

double length(std::span<const Complex> vector) { return std::sqrt(inner(vector, vector).real()); }

void add_scaled(std::span<Complex> sum, Complex factor, std::span<const Complex> vector) {
  const double* x = parts(vector);
  auto* y = reinterpret_cast<double*>(sum.data());
  const double real = factor.real(), imag = factor.imag();
  for (std::size_t i = 0; i < 2 * sum.size(); i += 2) {
    const double first = x[i], second = x[i + 1];
    y[i] += real * first - imag * second;
    y[i + 1] += real * second + imag * first;
  }
}

void scale(std::span<Complex> vector, Complex factor) {
  for (Complex& value : vector) value *= factor;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows(), b.columns());
  for (Index j = 0; j < b.columns(); ++j) {
    for (Index k = 0; k < a.columns(); ++k) add_scaled(product.column(j), b(k, j), a.column(k));
  }
  return product;
}

Matrix operator-(Matrix a, const Matrix& b) {
  add_scaled(a.values(), -1, b.values());
  return a;
}

Matrix transpose(const Matrix& matrix) {
  Matrix result(matrix.columns(), matrix.rows());
  for (Index j = 0; j < matrix.columns(); ++j) {
    for (Index i = 0; i < matrix.rows(); ++i) result(j, i) = matrix(i, j);
  }
  return result;
}

Matrix adjoint(const Matrix& matrix) {
  Matrix result = transpose(matrix);
  for (Complex& value : result.values()) value = std::conj(value);
  return result;
}

Matrix inner(const Matrix& a, const Matrix& b) { return column_products(a, b, -1); }

Matrix bilinear(const Matrix& a, const Matrix& b) { return column_products(a, b, 1); }

Matrix solve(Matrix a, Matrix b) {
  const Index size = a.rows();
  for (Index k = 0; k < size; ++k) {
    const std::span<Complex> below = a.column(k).subspan(k);
    const auto pivot = std::ranges::max_element(below, {}, [](Complex value) { return std::norm(value); });
    const Index row = k + (pivot - below.begin());
    std::iter_swap(below.begin(), pivot);
    const Complex reciprocal = 1.0 / a(k, k);
    // Gauss-Jordan: row k is scaled to a pivot of 1 and taken from all others.
    const auto eliminate = [&](std::span<Complex> column) {
      std::swap(column[k], column[row]);
      const Complex factor = column[k] * reciprocal;
      add_scaled(column, -factor, a.column(k));
      column[k] = factor;
    };
    for (Index j = k + 1; j < size; ++j) eliminate(a.column(j));
    for (Index j = 0; j < b.columns(); ++j) eliminate(b.column(j));
  }
  return b;
}

Matrix solve_right(const Matrix& b, const Matrix& a) { return transpose(solve(transpose(a), transpose(b))); }

Matrix least_squares(const Matrix& a, const Matrix& b) {
  const Matrix basis = orthonormal_basis(a, -1, a.columns());
  return solve(inner(basis, a), inner(basis, b));
}

Matrix orthonormal_basis(Matrix columns, double threshold, Index most) {
  Matrix basis(columns.rows(), 0);
  std::vector<double> lengths(columns.columns());
  for (Index j = 0; j < columns.columns(); ++j) lengths[j] = length(columns.column(j));
  while (basis.columns() < std::min({most, columns.rows(), columns.columns()})) {
    const auto longest = std::ranges::max_element(lengths);
    if (*longest <= threshold) break;
    const std::span<Complex> pivot = columns.column(longest - lengths.begin());
    // What is left of a column is mostly rounding if it was nearly dependent, so it is cleaned a second time.
    for (Index k = 0; k < basis.columns(); ++k) add_scaled(pivot, -inner(basis.column(k), pivot), basis.column(k));
    scale(pivot, 1 / length(pivot));
    basis.append(pivot);
    *longest = threshold;
    for (Index j = 0; j < columns.columns(); ++j) {
      if (lengths[j] <= threshold) continue;
      add_scaled(columns.column(j), -inner(pivot, columns.column(j)), pivot);
      lengths[j] = length(columns.column(j));
    }
  }
  return basis;
}

Eigenpairs eigenpairs(Matrix matrix) {
  const Index size = matrix.rows();
  const double negligible = rounding * length(matrix.values());
  const Matrix basis = schur(matrix, negligible);
  Matrix vectors = Matrix::identity(size);
  Eigenpairs pairs;
  for (Index j = 0; j < size; ++j) {
    pairs.values.push_back(matrix(j, j));
    for (Index i = j - 1; i >= 0; --i) {
      Complex sum = 0;
      for (Index k = i + 1; k <= j; ++k) sum += matrix(i, k) * vectors(k, j);
      // Of a repeated value any independent vectors will do.
      const Complex gap = matrix(j, j) - matrix(i, i);
      vectors(i, j) = std::norm(gap) > 1e4 * negligible * negligible ? sum / gap : 0;
    }
    scale(vectors.column(j), 1 / length(vectors.column(j)));
  }
  pairs.vectors = basis * vectors;
  return pairs;
}

}  // namespace fieldfare
