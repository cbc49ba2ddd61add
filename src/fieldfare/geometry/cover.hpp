// Which points of a plane lattice lie in a body, as ranges, and the set operations on them.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// The points `begin` to `end` - 1 along x of one line of a lattice.
struct Stretch {
  int line = 0;
  int begin = 0;
  int end = 0;

  auto operator<=>(const Stretch&) const = default;
};

/// Sorted stretches that are not empty and do not touch.
using Cover = std::vector<Stretch>;

/// The points (xs[i], ys[line], z) that lie in the body or within `slack` of it. Neither list may fall.
Cover cover(const Geometry& geometry, std::span<const double> xs, std::span<const double> ys, double z, double slack);

/// The same for one point.
bool holds(const Geometry& geometry, const Vec3& point, double slack);

/// Takes stretches in any order.
Cover unite(std::vector<Stretch> stretches);
Cover subtract(const Cover& kept, const Cover& removed);
Cover intersect(const Cover& a, const Cover& b);

}  // namespace fieldfare
