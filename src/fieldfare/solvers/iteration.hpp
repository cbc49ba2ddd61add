// How an iterative method tells of its progress and of its end.
#pragma once

#include <functional>
#include <string_view>

namespace fieldfare::solvers {

/// From the best to the worst.
enum class Outcome {
  converged,
  /// The residual is above the tolerance, but it is small, and no more than rounding the answer to double causes.
  limited_by_rounding,
  iteration_limit,
  stagnated,
  indefinite,  ///< The method needs a positive definite matrix and preconditioner, and one is not.
  breakdown,   ///< The method divided by zero: the matrix may be singular.
  not_finite,
  cancelled,
};

/// Whether the answer may be used.
constexpr bool succeeded(Outcome outcome) {
  return outcome == Outcome::converged || outcome == Outcome::limited_by_rounding;
}

/// Words that follow the name of a method, such as "reached its limit of iterations".
std::string_view describe(Outcome outcome);

struct Progress {
  int iteration = 0;
  double residual = 0;  ///< The largest of those that must fall to the tolerance.
};

/// Called once an iteration. It gives false to cancel.
using ProgressFunction = std::function<bool(const Progress&)>;

}  // namespace fieldfare::solvers
