// Inside tests, a plane of lines at a time. A new kind of body needs only `bounds` and `scan`.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// A stretch along x, ends included, of the line with the given number.
struct Chord {
  int line = 0;
  double from = 0;
  double to = 0;
};

/// Where the lines along x at height `z` and at each of `ys`, which do not fall, lie in the body or within about
/// `slack` of it. The slack absorbs rounding. Chords come in any order and may overlap.
std::vector<Chord> scan(const Geometry& geometry, std::span<const double> ys, double z, double slack);

}  // namespace fieldfare
