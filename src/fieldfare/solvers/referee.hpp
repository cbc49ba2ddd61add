// Decides from true residuals when one right side of a Krylov method is done, and how it ended.
#pragma once

#include <optional>

#include "fieldfare/solvers/krylov.hpp"
#include "fieldfare/solvers/krylov_passes.hpp"

namespace fieldfare::solvers::krylov {

/// All its residuals are relative to the right side.
class Referee {
 public:
  explicit Referee(const KrylovOptions& options) : options_(&options) {}

  /// Takes the residual of the first guess.
  void begin(double residual);
  /// Whether a cycle that ended so may have met the limit of rounding.
  [[nodiscard]] bool suspects_rounding(State state, double residual) const;
  /// Takes ||A| |x||, the size of the terms whose rounding puts a floor under the residual.
  void set_terms(double terms) { terms_ = terms; }
  /// After a cycle. `interruption` is why it was cut short, if it was.
  void judge(State state, double residual, std::optional<Outcome> interruption);

  [[nodiscard]] std::optional<Outcome> outcome() const { return outcome_; }
  [[nodiscard]] double residual() const { return residual_; }
  [[nodiscard]] double backward_error() const { return residual_ / (1 + terms_); }
  /// For the recurrence of the next cycle.
  [[nodiscard]] double target() const;

 private:
  [[nodiscard]] bool gained(State state, double residual) const;

  const KrylovOptions* options_;
  double residual_ = 0;
  double terms_ = 0;
  int misses_ = 0;  ///< Cycles whose recurrence reached its target while the true residual did not.
  std::optional<Outcome> outcome_;
};

}  // namespace fieldfare::solvers::krylov
