#pragma once

#include <optional>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// point -> matrix * point + offset
struct Affine {
  std::array<Vec3, 3> matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 offset{};

  static Affine scaling(const Vec3& factors);
  /// Right-handed, about a line through the origin.
  static Affine rotation(const Vec3& axis, double angle);

  [[nodiscard]] Vec3 operator()(const Vec3& point) const;
  [[nodiscard]] Affine then(const Affine& next) const;
};

/// The image of a body, if it is again one of our kinds: spheres and cylinders must stay round, and boxes and
/// polygons must stay upright on some axis.
std::optional<Geometry> transformed(const Geometry& geometry, const Affine& map);

}  // namespace fieldfare
