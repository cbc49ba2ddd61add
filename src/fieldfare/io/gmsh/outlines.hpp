// A CAD kernel takes only outlines that do not cross themselves.
#pragma once

#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::io::gmsh {

using Loop = std::vector<Vec2>;

/// What an outline winds about, as separate areas. Each is its outer loop and then its holes, all anticlockwise.
std::vector<std::vector<Loop>> plain_areas(const Loop& outline);

}  // namespace fieldfare::io::gmsh
