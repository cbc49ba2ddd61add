#pragma once

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The polygon that a path fills. The path needs two points that differ.
Polygon outline(const Path& path);

}  // namespace fieldfare
