// Seeded random bodies, and the plain point test that the scan-line code must agree with.
#pragma once

#include <random>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare::testing {

/// A box, sphere, cylinder or polygon, mostly within the cube from 0 to `size`. Polygons may cross themselves.
Geometry random_geometry(std::mt19937& random, double size);

/// One of those, a wire or a revolution, perhaps with a hole, and stretched and tilted.
Geometry random_composite(std::mt19937& random, double size);

/// Points on a slanted or curved surface may fall either way.
bool contains(const Geometry& geometry, const Vec3& point);

}  // namespace fieldfare::testing
