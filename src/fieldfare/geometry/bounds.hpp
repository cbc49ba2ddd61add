#pragma once

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The smallest box that holds the body, or its image. Holes do not shrink it.
Box bounds(const Geometry& geometry, const Affine& map = {});

/// The smallest box that holds both.
Box hull(const Box& a, const Box& b);

/// With every face moved outwards.
Box grown(Box box, double margin);

/// With every face moved into `limits`.
Box clipped(Box box, const Box& limits);

bool encloses(const Box& outer, const Box& inner);

/// Whether the boxes share a point, faces included.
bool overlap(const Box& a, const Box& b);

}  // namespace fieldfare
