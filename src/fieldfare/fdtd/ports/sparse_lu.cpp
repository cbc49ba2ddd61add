#include "fieldfare/fdtd/ports/sparse_lu.hpp"

// Eigen would take every core whatever the run was given, and its threads only slow matrices this small.
#define EIGEN_DONT_PARALLELIZE

#include <Eigen/SparseLU>

#include "fieldfare/base/error.hpp"

namespace fieldfare::fdtd {

struct SparseLu::Factors {
  Eigen::SparseLU<Eigen::SparseMatrix<Complex>> lu;
};

SparseLu::SparseLu(int size, const std::vector<SparseEntry>& entries) : factors_(std::make_unique<Factors>()) {
  std::vector<Eigen::Triplet<Complex>> triplets;
  triplets.reserve(entries.size());
  for (const SparseEntry& entry : entries) triplets.emplace_back(entry.row, entry.column, entry.value);
  Eigen::SparseMatrix<Complex> matrix(size, size);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  // Wherever the material is uniform the two components uncouple, and without that rounding the factors fill far less.
  std::vector<double> diagonal(size);
  for (int i = 0; i < size; ++i) diagonal[i] = std::norm(matrix.coeff(i, i));
  matrix.prune([&](Eigen::Index row, Eigen::Index column, const Complex& value) {
    return std::norm(value) > 1e-29 * std::min(diagonal[row], diagonal[column]);
  });
  factors_->lu.setPivotThreshold(0.01);
  factors_->lu.compute(matrix);
  if (factors_->lu.info() != Eigen::Success) throw SolveError("The equations of a wave port's modes are singular.");
}

SparseLu::~SparseLu() = default;

Matrix SparseLu::solve(const Matrix& columns, bool transposed) const {
  using Vector = Eigen::VectorXcd;
  Matrix solutions;
  for (Index number = 0; number < columns.columns(); ++number) {
    const Vector given = Eigen::Map<const Vector>(columns.column(number).data(), columns.rows());
    const Vector found = transposed ? Vector(factors_->lu.transpose().solve(given)) : Vector(factors_->lu.solve(given));
    solutions.append(std::span(found.data(), found.size()));
  }
  return solutions;
}

}  // namespace fieldfare::fdtd
