#pragma once

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The smallest box that holds the body.
Box bounds(const Geometry& geometry);

/// Whether the boxes share a point, faces included.
bool overlap(const Box& a, const Box& b);

}  // namespace fieldfare
