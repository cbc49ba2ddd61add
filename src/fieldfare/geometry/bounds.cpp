#include "fieldfare/geometry/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/base/error.hpp"

namespace fieldfare {
namespace {

Box bounds_of(const Box& box) { return box; }

Box bounds_of(const Sphere& sphere) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] = sphere.center[axis] - sphere.radius;
    box.to[axis] = sphere.center[axis] + sphere.radius;
  }
  return box;
}

Box bounds_of(const Cylinder& cylinder) {
  Vec3 run{};
  for (int axis = 0; axis < 3; ++axis) run[axis] = cylinder.to[axis] - cylinder.from[axis];
  const double length = std::hypot(run[0], run[1], run[2]);
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    // An end face reaches along an axis as far as the cylinder leans away from that axis.
    const double lean = length > 0 ? std::hypot(run[next_axis(axis)], run[next_axis(axis, 2)]) / length : 0;
    box.from[axis] = std::min(cylinder.from[axis], cylinder.to[axis]) - cylinder.radius * lean;
    box.to[axis] = std::max(cylinder.from[axis], cylinder.to[axis]) + cylinder.radius * lean;
  }
  return box;
}

Box bounds_of(const Polygon& polygon) {
  FF_ASSERT(!polygon.points.empty());
  Box box;
  box.from[polygon.normal] = std::min(polygon.at, polygon.at + polygon.height);
  box.to[polygon.normal] = std::max(polygon.at, polygon.at + polygon.height);
  for (int side = 0; side < 2; ++side) {
    const auto [least, most] = std::ranges::minmax(polygon.points, {}, [&](const Vec2& point) { return point[side]; });
    box.from[next_axis(polygon.normal, side + 1)] = least[side];
    box.to[next_axis(polygon.normal, side + 1)] = most[side];
  }
  return box;
}

}  // namespace

Box bounds(const Geometry& geometry) {
  return std::visit([](const auto& body) { return bounds_of(body); }, geometry);
}

Box hull(const Box& a, const Box& b) {
  Box both;
  for (int axis = 0; axis < 3; ++axis) {
    both.from[axis] = std::min(a.from[axis], b.from[axis]);
    both.to[axis] = std::max(a.to[axis], b.to[axis]);
  }
  return both;
}

bool overlap(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.to[axis] < b.from[axis] || b.to[axis] < a.from[axis]) return false;
  }
  return true;
}

}  // namespace fieldfare
