#include "fieldfare/solvers/iteration.hpp"

#include <utility>

namespace fieldfare::solvers {

std::string_view describe(Outcome outcome) {
  switch (outcome) {
    case Outcome::converged:
      return "converged";
    case Outcome::limited_by_rounding:
      return "converged as far as rounding allows";
    case Outcome::iteration_limit:
      return "reached its limit of iterations";
    case Outcome::stagnated:
      return "stagnated";
    case Outcome::indefinite:
      return "found that the matrix or its preconditioner is not positive definite";
    case Outcome::breakdown:
      return "broke down";
    case Outcome::not_finite:
      return "met a number that is not finite, or out of range";
    case Outcome::cancelled:
      return "was cancelled";
  }
  std::unreachable();
}

}  // namespace fieldfare::solvers
