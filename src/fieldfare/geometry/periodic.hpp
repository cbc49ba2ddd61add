#pragma once

#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare {

/// As `place_shapes`, but what leaves the domain through a periodic wall comes back in through the opposite one, as a
/// further solid; so does what lies in the wall. A solid that spans the whole period is only cut off.
std::vector<Solid> place_in_cell(const Model& model, const Box& domain);

}  // namespace fieldfare
