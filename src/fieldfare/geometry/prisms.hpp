#pragma once

#include <vector>

#include "fieldfare/geometry/mesh.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The boxes, polygons and cylinders that one closed shell is, if every triangle lies across or along some axis. One
/// with holes is a Composite. Only metal may be a stack of several, as a trace with its via is. Empty otherwise.
std::vector<Geometry> as_prisms(const Mesh& shell, bool is_metal);

}  // namespace fieldfare
