#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/io/openems/options.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::openems {

/// The background and all properties of a <ContinuousStructure>. The model must have its grid lines and domain.
void read_properties(const Node& structure, double metres_per_unit, const ReadOptions& options, Model& model);

}  // namespace fieldfare::openems
