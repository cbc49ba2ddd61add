// The finite-element engine: a model and its mesh in, results out.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/device/device.hpp"
#include "fieldfare/mesh/mesh.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/progress.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fem {

struct Options {
  Device device = Device::cpu();
  std::optional<Index> device_memory;  ///< Use no more than this.
};

/// What a run would take, found without assembling.
struct Forecast {
  Index elements = 0;
  Index unknowns = 0;  ///< Fixed ones included.
  int order = 0;
  Index peak_bytes = 0;  ///< On the device.
  std::vector<Warning> warnings;
  double seconds = 0;  ///< Rough: for a compact body, whose solve takes few iterations.
};

/// Takes a valid model, and a mesh in metres. Throws InputError before assembling if the two do not make a problem with
/// one solution, MemoryError if it would not fit, and SolveError if the solver does not converge.
Results solve(const Model& model, const mesh::Mesh& mesh, const Options& options, const ProgressSink& progress = {});

/// Throws what `solve` would throw before assembling.
Forecast forecast(const Model& model, const mesh::Mesh& mesh, const Options& options);

}  // namespace fieldfare::fem
