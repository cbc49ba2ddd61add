// The lowest modes of K x = lambda M x, by the locally optimal block preconditioned conjugate gradient method.
#pragma once

#include <cstdint>
#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/solvers/iteration.hpp"
#include "fieldfare/solvers/operator.hpp"

namespace fieldfare::solvers {

/// All three operators are symmetric. Arrays are on the stream's device.
struct EigenProblem {
  const Operator<double>& stiffness;       ///< K. Positive definite on the vectors that the constraints allow.
  const Operator<double>& mass;            ///< M. Positive definite on the unknowns that are not fixed.
  const Operator<double>& preconditioner;  ///< About the inverse of K, or of K + sigma M if K is singular.
  /// Empty, or not zero for each unknown that stays zero. What the operators give in those rows is ignored.
  Span<const std::uint8_t> fixed;
  /// Vectors that the modes are M-orthogonal to, such as a free body's rigid motions, laid out as `Operator` says.
  /// They need not be orthogonal or independent.
  Span<const double> constraints;
  /// If given, an M-orthogonal projector that keeps the modes that are allowed and removes the others.
  const Operator<double>* projector = nullptr;
};

struct EigenOptions {
  int count = 1;  ///< Of the modes wanted.
  /// For each mode's relative residual r = K x - lambda M x, measured as sqrt(r' T r / lambda) with the preconditioner
  /// T and x' M x = 1. That is about the error of the mode in the energy norm; the error of lambda is about its square.
  double tolerance = 1e-6;
  int max_iterations = 500;
  ProgressFunction progress;
};

struct EigenSolution {
  Outcome outcome = Outcome::converged;
  int iterations = 0;
  std::vector<double> values;     ///< Rising. Fewer than were wanted only if the problem has no more.
  std::vector<double> residuals;  ///< As `tolerance` measures them, computed afresh.
  Buffer<double> vectors;         ///< One for each value, laid out as `Operator` says, and M-orthonormal.

  [[nodiscard]] bool succeeded() const { return solvers::succeeded(outcome); }
};

/// A failure is told in the outcome. Sizes that do not match throw std::invalid_argument.
[[nodiscard]] EigenSolution lobpcg(Stream& stream, const EigenProblem& problem, const EigenOptions& options);

/// The most device memory that `lobpcg` takes, besides what its operators hold.
[[nodiscard]] Index lobpcg_bytes(Index unknowns, int count, int constraints = 0);

/// The most vectors that it gives an operator at once, unless the constraints are more.
[[nodiscard]] int lobpcg_block_size(int count);

}  // namespace fieldfare::solvers
