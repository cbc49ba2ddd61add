// Dipoles and field sources as drives on edges. Both need the timestep and the axes in `result`.
#pragma once

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Hard sources, and sources on walls, make their edges metal.
void place_field_sources(const Model& model, const YeeGrid& grid, Filling& filling, Discretisation& result);

void place_dipoles(const Model& model, const YeeGrid& grid, const Filling& filling, Discretisation& result);

}  // namespace fieldfare::fdtd
