#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/discretise/rim_bearings.hpp"

namespace fieldfare::fdtd {

/// Corrects the cells beside thin wires and sharp metal edges, where the field is far from linear.
void correct_singularities(const Model& model, const YeeGrid& grid, const Scene& scene, const Bearings& slanted,
                           Filling& filling, int threads);

}  // namespace fieldfare::fdtd
