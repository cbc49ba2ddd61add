// Krylov methods for A X = B, in double or Complex. B and X hold one or several vectors, laid out as `Operator` says,
// on the stream's device. The preconditioner approximates the inverse of A, and may work in single precision.
// A method that fails says so in its report and does not throw; sizes that do not match throw std::invalid_argument.
#pragma once

#include <type_traits>

#include "fieldfare/solvers/iteration.hpp"
#include "fieldfare/solvers/operator.hpp"

namespace fieldfare::solvers {

struct KrylovOptions {
  /// For |b - A x| / |b| of each right side, in the 2-norm, computed afresh from x.
  double tolerance = 1e-8;
  /// The largest residual that may pass as `limited_by_rounding`. A singular system, too, has a tiny backward error.
  double rounding_allowance = 1e-4;
  int max_iterations = 1000;
  int restart = 50;        ///< Of GMRES, which keeps twice as many vectors for each right side.
  bool has_guess = false;  ///< X holds a first guess. Otherwise it is not read.
  ProgressFunction progress;
};

struct KrylovReport {
  Outcome outcome = Outcome::converged;
  int iterations = 0;
  double residual = 0;  ///< The true relative residual of the X returned, for the worst right side.
  /// About |b - A x| / (|b| + ||A| |x||): how much the entries must change to make x exact. It is estimated only
  /// where the residual misses the tolerance, and is otherwise the residual, which bounds it.
  double backward_error = 0;

  [[nodiscard]] bool succeeded() const { return solvers::succeeded(outcome); }
};

/// The matrix decides T, so that the other arguments may convert.
template <class T>
using Given = std::type_identity_t<T>;

/// For a symmetric or Hermitian matrix and preconditioner, both positive definite.
template <class T>
[[nodiscard]] KrylovReport conjugate_gradients(Stream& stream, const Operator<T>& matrix,
                                               const Operator<T>& preconditioner, Given<Span<const T>> b,
                                               Given<Span<T>> x, const KrylovOptions& options = {});

/// Conjugate gradients without conjugation, for a matrix and preconditioner that equal their transposes. They need not
/// be definite, but then the residual may rise on its way, and the method may break down.
template <class T>
[[nodiscard]] KrylovReport cocg(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                                Given<Span<const T>> b, Given<Span<T>> x, const KrylovOptions& options = {});

/// Restarted flexible GMRES, for any matrix. The preconditioner may change from one call to the next.
template <class T>
[[nodiscard]] KrylovReport gmres(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                                 Given<Span<const T>> b, Given<Span<T>> x, const KrylovOptions& options = {});

/// For any matrix, in little memory. An iteration applies the matrix and the preconditioner twice.
template <class T>
[[nodiscard]] KrylovReport bicgstab(Stream& stream, const Operator<T>& matrix, const Operator<T>& preconditioner,
                                    Given<Span<const T>> b, Given<Span<T>> x, const KrylovOptions& options = {});

}  // namespace fieldfare::solvers
