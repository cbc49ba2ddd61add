// Resistors, inductors and capacitors, spread over the edges of their boxes.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

void place_elements(const Model& model, const YeeGrid& grid, Filling& filling, std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
