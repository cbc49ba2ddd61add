// Lumped ports, spread over the edges of their boxes.
#pragma once

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Follows `place_elements`, and needs the timestep in `result`. Throws InputError for a port that could not work.
void place_ports(const Model& model, const YeeGrid& grid, Filling& filling, Discretisation& result);

}  // namespace fieldfare::fdtd
