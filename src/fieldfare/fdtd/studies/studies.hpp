// The studies. Each adds its probes to a discretised model, runs it, and adds what it found to the results.
#pragma once

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/fdtd/studies/slow_elements.hpp"

namespace fieldfare::fdtd {

struct Problem {
  const Model& model;  ///< Resolved.
  Discretisation discretisation;
  const StepperOptions& options;
  const ProgressSink& progress;
  const FrameSink& frames;
  const SlowElements& slow_elements;
};

/// One run for each port that is excited.
void solve_s_parameters(Problem& problem, Results& results);

/// Rings the model, and finds its modes by harmonic inversion.
void solve_resonances(Problem& problem, Results& results);

/// One run for each plane wave.
void solve_scattering(Problem& problem, Results& results);

/// One run, of the model's own signal or else of the study's pulse on all its dipoles and excited ports.
void solve_transient(Problem& problem, Results& results);

}  // namespace fieldfare::fdtd
