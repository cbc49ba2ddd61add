// What the shapes, ports and wavelengths of a model ask of each axis.
#pragma once

#include "fieldfare/fdtd/grid/grading.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// The model must have its domain's box. `frequency` is the highest that the grid has to carry.
std::array<AxisDemands, 3> gather_demands(const Model& model, double frequency);

}  // namespace fieldfare::fdtd
