// What elasticity and vibration have in common.
#pragma once

#include "fieldfare/fem/binding/supports.hpp"
#include "fieldfare/fem/studies/system.hpp"

namespace fieldfare::fem {

/// An elastic body and its supports. It borrows the problem.
struct Solid {
  explicit Solid(Problem& problem);

  Problem& problem;
  std::vector<BoundBoundary> boundaries;
  std::vector<Hold> supports;  ///< One for each fixed boundary.
  Freedom freedom;
  Space space;
  Form<Elasticity> stiffness;

  /// Of each zone; zero where none is given.
  [[nodiscard]] std::vector<double> densities() const;
  /// Nothing if a material has no density.
  [[nodiscard]] std::optional<double> mass() const;
  /// Warns if the error is of the kind that makes elements of order 1 too stiff.
  void check_locking(const ErrorEstimate& estimate) const;
};

}  // namespace fieldfare::fem
