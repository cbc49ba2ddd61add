#pragma once

#include <vector>

#include "fieldfare/geometry/mesh.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The cylinders and wires that act as one closed shell of metal does, if that is a slender rod of one round or square
/// section. It may bend, branch and close on itself. Empty otherwise.
std::vector<Geometry> as_rods(const Mesh& shell);

}  // namespace fieldfare
