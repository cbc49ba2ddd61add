#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/model/material.hpp"

namespace fieldfare::openems {

/// A <Material>, <DebyeMaterial> or <LorentzMaterial>.
Material read_material(const Node& property, double metres_per_unit);

Material read_background(const Node& node);

}  // namespace fieldfare::openems
