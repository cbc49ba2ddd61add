// The discretisation error, from how far the cells' fluxes disagree where they meet (after Zienkiewicz and Zhu).
#pragma once

#include <algorithm>
#include <utility>

#include "fieldfare/fem/studies/analysis.hpp"
#include "fieldfare/fem/studies/recovery.hpp"

namespace fieldfare::fem {

/// It borrows the problem and the space.
class Estimator {
 public:
  /// The flux is of one order less than the solution, so recovering it at that order shows every jump, at less cost.
  Estimator(const Problem& problem, const Space& space)
      : recovery_(problem, space, larger(space.order() - 1, 1)),
        estimate_{.indicators = {problem.stream, space.cell_count()}} {}

  /// Takes in one solution, whose result is in error by the energy of its error over `scale`, plus `other_error`.
  template <class Medium>
  void add(const std::vector<Medium>& media, Column solution, double scale, double other_error = 0) {
    const double error = scale > 0 ? recovery_.misfit(media, solution, 1 / scale, estimate_.indicators.view()) : 0;
    estimate_.relative = std::max(estimate_.relative, error + other_error);
  }

  [[nodiscard]] ErrorEstimate take() && { return std::move(estimate_); }

 private:
  Recovery recovery_;
  ErrorEstimate estimate_;
};

}  // namespace fieldfare::fem
