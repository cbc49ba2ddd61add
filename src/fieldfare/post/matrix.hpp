// Small dense complex matrices: of ports, of modes, and of the poles of a record.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Stored by columns.
class Matrix {
 public:
  Matrix() = default;
  /// Of zeros.
  Matrix(Index rows, Index columns) : rows_(rows), columns_(columns), values_(rows * columns) {}
  static Matrix identity(Index size);

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  Complex& operator()(Index row, Index column) { return values_[column * rows_ + row]; }
  Complex operator()(Index row, Index column) const { return values_[column * rows_ + row]; }
  std::span<Complex> column(Index column) { return std::span(values_).subspan(column * rows_, rows_); }
  [[nodiscard]] std::span<const Complex> column(Index column) const {
    return std::span(values_).subspan(column * rows_, rows_);
  }
  std::span<Complex> values() { return values_; }
  [[nodiscard]] std::span<const Complex> values() const { return values_; }

  [[nodiscard]] Matrix columns(Index first, Index count) const;
  [[nodiscard]] Matrix columns(std::span<const Index> chosen) const;
  /// An empty matrix takes its height from the first column that it is given.
  void append(std::span<const Complex> column);
  void append(const Matrix& columns);

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  std::vector<Complex> values_;
};

/// The sum of conj(a) b.
Complex inner(std::span<const Complex> a, std::span<const Complex> b);
/// The sum of a b.
Complex bilinear(std::span<const Complex> a, std::span<const Complex> b);
double length(std::span<const Complex> vector);
/// sum += factor * vector
void add_scaled(std::span<Complex> sum, Complex factor, std::span<const Complex> vector);
void scale(std::span<Complex> vector, Complex factor);

Matrix operator*(const Matrix& a, const Matrix& b);
Matrix operator-(Matrix a, const Matrix& b);
Matrix transpose(const Matrix& matrix);
Matrix adjoint(const Matrix& matrix);
/// adjoint(a) * b
Matrix inner(const Matrix& a, const Matrix& b);
/// transpose(a) * b
Matrix bilinear(const Matrix& a, const Matrix& b);

/// inverse(a) * b, by elimination with pivoting. It is not finite if `a` is singular.
Matrix solve(Matrix a, Matrix b);
/// b * inverse(a)
Matrix solve_right(const Matrix& b, const Matrix& a);
/// The x that brings a * x closest to b. The columns of `a` must be independent.
Matrix least_squares(const Matrix& a, const Matrix& b);

/// An orthonormal basis of at most `most` columns that leaves no more than `threshold` of the length of any column,
/// by Gram-Schmidt with pivoting. Real columns give a real basis.
Matrix orthonormal_basis(Matrix columns, double threshold, Index most);

struct Eigenpairs {
  std::vector<Complex> values;
  Matrix vectors;  ///< Of unit length.
};

Eigenpairs eigenpairs(Matrix matrix);

}  // namespace fieldfare
