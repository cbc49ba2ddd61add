// The small dense matrices of an eigensolver, on the host.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::solvers::eigen {

/// Row-major.
class SmallMatrix {
 public:
  SmallMatrix() = default;
  /// Of zeros.
  SmallMatrix(int rows, int columns) : rows_(rows), columns_(columns), values_(Index{rows} * columns) {}
  static SmallMatrix diagonal(const std::vector<double>& entries);
  static SmallMatrix identity(int order) { return diagonal(std::vector(order, 1.0)); }

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  [[nodiscard]] double* data() { return values_.data(); }
  double& operator()(int row, int column) { return values_[Index{row} * columns_ + column]; }
  double operator()(int row, int column) const { return values_[Index{row} * columns_ + column]; }

  [[nodiscard]] bool is_finite() const;
  [[nodiscard]] SmallMatrix transposed() const;
  [[nodiscard]] SmallMatrix block(int first_row, int first_column, int rows, int columns) const;
  [[nodiscard]] SmallMatrix select_columns(const std::vector<int>& chosen) const;
  void set_block(int first_row, int first_column, const SmallMatrix& block);

 private:
  int rows_ = 0, columns_ = 0;
  std::vector<double> values_;
};

SmallMatrix operator*(const SmallMatrix& a, const SmallMatrix& b);

/// [a, b; b', c], made exactly symmetric.
SmallMatrix symmetric_from_blocks(const SmallMatrix& a, const SmallMatrix& b, const SmallMatrix& c);

/// Orthonormal columns whose span holds those of `a`: as many as `a` has, or as it has rows if those are fewer.
SmallMatrix orthonormal_columns(SmallMatrix a);

/// The combinations B of some vectors for which B' gram B = I. Those that cancel to almost nothing are left out, where
/// `squares` gives the size of each vector that this is judged by.
SmallMatrix orthonormalising(SmallMatrix gram, const std::vector<double>& squares);

struct RitzPairs {
  std::vector<double> values;  ///< Rising.
  SmallMatrix vectors;         ///< In its columns, orthonormal in the mass.
};

/// Solves stiffness y = lambda mass y, or gives nothing if either is not positive definite. Small values keep their
/// relative accuracy beside large ones.
std::optional<RitzPairs> solve_definite_pencil(SmallMatrix stiffness, SmallMatrix mass);

}  // namespace fieldfare::solvers::eigen
