// Field probes and point monitors as weighted sums of edges.
#pragma once

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// Steps between the samples that are kept: those that the probe reports, and any more that its spectrum needs.
int recording_interval(const TimeDomain& settings, const FieldProbe& probe, double timestep);

/// All but mode probes. Needs the timestep in `result`.
void place_probes(const Model& model, const YeeGrid& grid, Discretisation& result);

void place_monitors(const Model& model, const YeeGrid& grid, Discretisation& result);

}  // namespace fieldfare::fdtd
