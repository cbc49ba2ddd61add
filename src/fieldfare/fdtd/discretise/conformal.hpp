#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Gives the cells that curved metal cuts their true lengths and areas.
void fit_curved_metal(const Model& model, const YeeGrid& grid, const Scene& scene, Filling& filling, int threads,
                      std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
