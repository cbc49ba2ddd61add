// Affine maps, and the usual ways to make them.
#pragma once

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

Affine scaling(const Vec3& factors);
/// Right-handed, about a line through the origin.
Affine rotation(const Vec3& axis, double angle);
/// In a plane through the origin.
Affine reflection(const Vec3& normal);
/// Renames the axes in their cycle, so that `axis` becomes x.
Affine axis_to_x(int axis);

Affine compose(const Affine& first, const Affine& second);
double determinant(const Affine& map);
/// The determinant must not be zero.
Affine inverse(const Affine& map);

inline Vec3 image(const Affine& map, const Vec3& point) {
  const auto along = [&](int axis) {
    const Vec3& row = map.matrix[axis];
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + map.offset[axis];
  };
  return {along(0), along(1), along(2)};
}

inline bool is_identity(const Affine& map) { return map.matrix == Affine{}.matrix && map.offset == Vec3{}; }

}  // namespace fieldfare
