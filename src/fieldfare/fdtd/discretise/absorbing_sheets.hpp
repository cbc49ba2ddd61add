#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Ends the space in front of each sheet in its wave impedance, which absorbs as a first-order Mur wall does.
/// What comes from behind meets a magnetic wall.
void place_absorbing_sheets(const Model& model, const YeeGrid& grid, Filling& filling);

}  // namespace fieldfare::fdtd
