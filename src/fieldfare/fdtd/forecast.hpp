// What a run would take, found without stepping.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

struct Forecast {
  Model resolved;                            ///< With the domain's box and the lines inside it.
  std::array<std::vector<double>, 3> lines;  ///< Absorbers included.
  Index cells = 0;                           ///< The product of the line counts.
  double timestep = 0;
  Box limiting_cell;
  std::string timestep_limit;  ///< A sentence that names that cell and what made it small.
  Index peak_bytes = 0;        ///< On the device.
  int runs = 1;                ///< One for each port or plane wave that is excited in turn.
  Index steps = 0;             ///< Over all runs, if the model does not ring.
  Index steps_if_ringing = 0;  ///< If it rings as a patch or a filter does. The same if the model fixes them.
  double seconds_a_step = 0;
  std::vector<Warning> warnings;
};

/// Takes a valid model. Throws what a run would throw before its first step.
Forecast forecast(const Model& model, const StepperOptions& options);

}  // namespace fieldfare::fdtd
