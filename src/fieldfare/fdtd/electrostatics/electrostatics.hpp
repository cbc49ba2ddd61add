// Electrostatics on a grid, with no mesher: conjugate gradients, preconditioned by the FFT Poisson solver.
// See docs/grid-electrostatics.md.
#pragma once

#include <optional>

#include "fieldfare/device/device.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/progress.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

struct ElectrostaticOptions {
  Device device = Device::cpu();
  std::optional<Index> device_memory;  ///< Use no more than this.
};

/// Of the finest grid that a run may come to. It ends sooner if it meets the tolerance.
struct ElectrostaticForecast {
  Box domain;
  std::array<std::vector<double>, 3> lines;  ///< The centres of the cells.
  Index cells = 0;
  Index peak_bytes = 0;  ///< On the device.
};

/// Takes a valid model. Throws InputError if a grid cannot represent it, MemoryError if a grid that it needs does not
/// fit, and SolveError if the solver does not converge.
Results solve_electrostatics(const Model& model, const ElectrostaticOptions& options,
                             const ProgressSink& progress = {});

ElectrostaticForecast forecast_electrostatics(const Model& model, const ElectrostaticOptions& options);

}  // namespace fieldfare::fdtd
