#pragma once

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// Twice the area over the perimeter: the width of a strip, and the radius of a disc.
double strip_width(const Polygon& polygon);

/// That of a plate, however it is tilted. Other bodies give about their least extent. Holes do not count.
double thickness_of(const Geometry& geometry);

}  // namespace fieldfare
