// Field probes and point monitors as weighted sums of edges.
#pragma once

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// Needs the timestep in `result`.
void place_probes(const Model& model, const YeeGrid& grid, Discretisation& result);

void place_monitors(const Model& model, const YeeGrid& grid, Discretisation& result);

}  // namespace fieldfare::fdtd
