// The bodies that a model is drawn with. Lengths are in metres.
#pragma once

#include <variant>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Along an axis, either way.
struct Direction {
  int axis = 2;
  int sign = 1;
};

/// Faces included. May be flat, a line or a point. `from` is at most `to` on every axis.
struct Box {
  Vec3 from{};
  Vec3 to{};
};

struct Sphere {
  Vec3 center{};
  double radius = 0;
};

struct Cylinder {
  Vec3 from{};
  Vec3 to{};
  double radius = 0;
};

/// Extruded from `at` by `height` (zero for a sheet, or negative) along the axis `normal`.
struct Polygon {
  int normal = 2;
  double at = 0;
  double height = 0;
  std::vector<Vec2> points;  ///< Along the next two axes in the cycle x, y, z. Filled by non-zero winding.
};

using Geometry = std::variant<Box, Sphere, Cylinder, Polygon>;

}  // namespace fieldfare
