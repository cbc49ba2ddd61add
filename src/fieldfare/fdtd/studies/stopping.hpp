// When a run ends. Every test falls on a step that the model alone decides.
#pragma once

#include <functional>
#include <optional>

#include "fieldfare/fdtd/studies/simulation.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

struct Outcome {
  std::optional<double> error;     ///< In the measure of the tolerance, if it could be estimated.
  std::optional<Warning> failure;  ///< Why the run ended before it had converged.
};

/// Takes one run's outcome into those of a solve, which has converged if all its runs have.
void record(const Outcome& outcome, Results& results);

Warning cancellation(const Simulation& simulation);

/// Throws InputError for a pulse that would never end, as a band typed without its unit asks for.
void require_pulse_in_reach(const Study& study, const Band& band, double pulse_steps);

/// The steps in which the slowest wave crosses the domain.
double crossing_steps(const Model& model, const Band& band, double timestep);

/// Energy that is still on its way has changed no result yet, but may: by Parseval's theorem, by about the root of its
/// share. A little that has stayed in for many crossings is trapped, and the results themselves tell what it does.
double error_in_flight(double share_of_energy, double crossings);

/// The same where ringing is extrapolated. Energy that the signals are heard to give out, by the share of theirs that
/// came in the last quarter of the run, belongs to that ringing.
double error_beside_ringing(double share_of_energy, double late_share, double crossings);

/// How a study tells whether its results have converged.
struct Convergence {
  /// Is called at each test once the source has ended, with the energy in joules. Infinite if it cannot tell yet.
  std::function<double(double energy)> remaining_error;
  double spacing = 1.07;  ///< The ratio of the steps of successive tests.
  int tests_needed = SpectrumHistory::intervals + 1;
};

/// Runs an excitation that ends: for the study's `steps` if it has them, or else until the error is within its
/// tolerance or shows that it will not get there.
Outcome run_to_tolerance(Simulation& simulation, Excitation excitation, const Model& model, const Band& band,
                         const Convergence& convergence);

/// Runs the model's own signal to the model's own limits: steps, end time and end energy.
Outcome run_to_limits(Simulation& simulation, Excitation excitation, const Model& model);

}  // namespace fieldfare::fdtd
