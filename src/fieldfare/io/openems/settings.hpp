#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

/// The <FDTD> element: limits, timestep, waveform and walls.
void read_settings(const Node& fdtd, Model& model);

}  // namespace fieldfare::openems
