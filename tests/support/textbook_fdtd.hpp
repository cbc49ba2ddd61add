// The update as a textbook writes it, node by node in double precision. It shares no code with the product.
#pragma once

#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "support/random_scheme.hpp"

namespace fieldfare::testing {

struct Outcome {
  fdtd::Snapshot fields;
  std::vector<fdtd::Recording> recordings;
  std::vector<std::vector<Complex>> views;  ///< Of each, its spectra, or else its frames, each after its step.
};

Outcome run_textbook(const DrivenScheme& driven, int steps);

/// Starts the stepper and advances it in pieces of uneven length, so that passes of every depth occur.
Outcome run_stepper(fdtd::Stepper& stepper, const DrivenScheme& driven, int steps);

/// The largest difference in the fields, the samples or the spectra, each over the largest expected value of its
/// kind. Infinite if a value is not finite or the sizes differ.
double disagreement(const Outcome& expected, const Outcome& found);

/// The same for the views, which are always in single precision.
double view_disagreement(const Outcome& expected, const Outcome& found);

/// What rounding leaves of `disagreement` after some tens of steps: about a hundred units in the last place.
constexpr double rounding_allowance(Precision precision) { return precision == Precision::float32 ? 1e-5 : 2e-14; }

}  // namespace fieldfare::testing
