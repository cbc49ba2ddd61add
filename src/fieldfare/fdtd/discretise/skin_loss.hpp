// The loss of conductors that the grid takes as metal.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/discretise/rim_bearings.hpp"

namespace fieldfare::fdtd {

/// Comes before the timestep is chosen, since it lets the field into thin foils.
void add_skin_loss(const Model& model, const YeeGrid& grid, const Scene& scene, const Bearings& rims, Filling& filling,
                   int threads);

}  // namespace fieldfare::fdtd
