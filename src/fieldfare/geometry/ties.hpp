#pragma once

#include "fieldfare/geometry/cover.hpp"

namespace fieldfare {

/// The points of a lattice that lie on slanted sides of a polygon and that openEMS counts as outside it. There the
/// rounding of a winding test decides, so the test is repeated in the polygon's `drawn_unit`.
Cover ties_outside(const Polygon& polygon, std::span<const double> xs, std::span<const double> ys, double z,
                   double slack);

}  // namespace fieldfare
