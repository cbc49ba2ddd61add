#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

/// Adds the field sources or the plane wave of an <Excitation> property.
void read_source(const Node& property, double metres_per_unit, Model& model);

}  // namespace fieldfare::openems
