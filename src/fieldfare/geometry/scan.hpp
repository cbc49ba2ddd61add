// Inside tests, a plane of lines at a time. A new kind of body needs only `bounds` and `scan`.
#pragma once

#include "fieldfare/geometry/chords.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// Where the lines along x at height `z` and at each of `ys`, which do not fall, lie in the body or within about
/// `slack` of it. The slack absorbs rounding. Holes take their own surfaces with them. Chords come in any order and
/// may overlap. A Region has none, since it can only be sampled: see `cover`.
Chords scan(const Geometry& geometry, std::span<const double> ys, double z, double slack);

/// The same for one segment in any direction. The chords are merged, and measured from its start.
Chords scan_segment(const Geometry& geometry, const Vec3& from, const Vec3& to, double slack);

}  // namespace fieldfare
