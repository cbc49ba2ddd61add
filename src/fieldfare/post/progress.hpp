// How far a solve has come, as every engine tells it.
#pragma once

#include <functional>
#include <string>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

struct Progress {
  std::string stage;  ///< Such as "port 1 of 2" or "assembling".
  Index steps = 0;    ///< In time, over all excitations so far.
  double done = 0;    ///< The estimated share of the whole solve, from 0 to 1.
  /// These two come with a model's own signal. The energy is measured when asked for, as its end criterion takes it.
  double timestep = 0;
  std::function<double()> energy;
  Index iterations = 0;  ///< Of a study that takes no steps in time.
};

/// Returning false ends the run there. Time steps then leave results that are marked as not converged; an iterative
/// solve leaves none, and throws SolveError.
using ProgressSink = std::function<bool(const Progress&)>;

}  // namespace fieldfare
