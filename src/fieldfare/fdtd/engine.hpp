// The FDTD engine: a model in, results out.
#pragma once

#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/progress.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

/// The same model with the engine's choices written in (the domain's box, all grid lines, and the band of a study that
/// only counts modes), so that it gives the same results whatever later versions would choose. Throws InputError if the
/// grid cannot fit in memory.
Model resolve(const Model& model, const StepperOptions& options);

/// Takes a valid model, resolved or not. Throws InputError before the first step, and SolveError on divergence.
/// A run that does not converge returns its results with `run.converged` false and a warning.
Results solve(const Model& model, const StepperOptions& options, const ProgressSink& progress = {},
              const FrameSink& frames = {});

struct Problem;

/// The part of `solve` that follows discretisation.
void run_study(Problem& problem, Results& results);

}  // namespace fieldfare::fdtd
