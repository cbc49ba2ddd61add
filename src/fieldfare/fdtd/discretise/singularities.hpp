#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Corrects the cells beside thin wires and sharp metal edges, where the field is far from linear.
void correct_singularities(const Model& model, const YeeGrid& grid, const Scene& scene, Filling& filling, int threads,
                           std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
