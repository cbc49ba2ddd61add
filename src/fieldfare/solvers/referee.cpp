#include "fieldfare/solvers/referee.hpp"

#include <algorithm>
#include <cmath>

namespace fieldfare::solvers::krylov {
namespace {

/// Backward errors. No further cycle gets much under the first. The second leaves room for the rounding of long rows.
constexpr double least_backward_error = 2 * epsilon, rounding_backward_error = 100 * epsilon;

}  // namespace

void Referee::begin(double residual) {
  residual_ = residual;
  if (!std::isfinite(residual)) outcome_ = Outcome::not_finite;
  if (residual <= options_->tolerance) outcome_ = Outcome::converged;
}

bool Referee::gained(State state, double residual) const {
  // A cycle of GMRES that is merely full may go on while it gains anything.
  return residual < (state == State::running ? 0.999 : 0.5) * residual_;
}

bool Referee::suspects_rounding(State state, double residual) const {
  return !outcome_ && residual > options_->tolerance && (state != State::running || !gained(State::reached, residual));
}

void Referee::judge(State state, double residual, std::optional<Outcome> interruption) {
  if (outcome_) return;
  const bool progressed = gained(state, residual);
  begin(residual);
  if (outcome_) return;
  if (state == State::reached) ++misses_;
  const bool at_floor = backward_error() <= least_backward_error && misses_ > 1;
  if (progressed && !at_floor && !interruption && state != State::indefinite && state != State::not_finite) return;

  if (interruption == Outcome::cancelled) {
    outcome_ = interruption;
  } else if (backward_error() <= rounding_backward_error && residual <= options_->rounding_allowance) {
    outcome_ = Outcome::limited_by_rounding;
  } else if (state == State::indefinite) {
    outcome_ = Outcome::indefinite;
  } else if (state == State::not_finite) {
    outcome_ = Outcome::not_finite;
  } else if (state == State::breakdown) {
    outcome_ = Outcome::breakdown;
  } else {
    outcome_ = interruption.value_or(Outcome::stagnated);
  }
}

double Referee::target() const {
  const double reachable = std::max(options_->tolerance, epsilon * (1 + terms_));
  return misses_ == 0 && reachable < residual_ ? reachable : std::min(reachable, residual_ / 2) / 2;
}

}  // namespace fieldfare::solvers::krylov
