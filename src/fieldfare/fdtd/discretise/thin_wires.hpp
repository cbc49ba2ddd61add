#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Gives the chains of edges that stand for thin wires the capacitance and inductance of the wires as drawn.
void correct_thin_wires(const Model& model, const YeeGrid& grid, const Scene& scene, Filling& filling, int threads);

}  // namespace fieldfare::fdtd
