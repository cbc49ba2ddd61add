// The bodies that a model is drawn with. Lengths are in metres, and angles in radians.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// Along an axis, either way.
struct Direction {
  int axis = 2;
  int sign = 1;
};

/// point -> matrix * point + offset
struct Affine {
  std::array<Vec3, 3> matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 offset{};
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
  double drawn_unit = 0;     ///< If set, points on slanted sides are in or out as openEMS finds them in this unit.
};

/// A strip with square ends and mitred corners. It is a ring if its last point is its first.
struct Path {
  Polygon centre_line;
  double width = 0;
};

/// What lies within `radius` of the lines from point to point.
struct Wire {
  std::vector<Vec3> points;
  double radius = 0;
};

/// An outline turned about the z axis, right-handed, between two angles from the x axis.
struct Revolution {
  std::vector<Vec2> points;  ///< As (distance from the axis, z). A negative distance lies half a turn on.
  double from_angle = 0;
  double to_angle = 0;  ///< At least `from_angle`.
};

/// Closed shells of triangles: see geometry/surface.hpp.
class Surface;

struct Composite;

struct Polyhedron {
  std::string file;
  std::string unit;                        ///< Of the numbers in the file. Empty for the model's own.
  std::shared_ptr<const Surface> surface;  ///< In metres. Null until a reader has loaded the file.
  std::shared_ptr<const Composite> plain;  ///< If set, its parts are placed instead: see geometry/recognise.hpp.
  bool is_step = false;                    ///< Only the mesher reads such a file, so there is never a surface.
};

/// The points of a box that pass a test.
struct Region {
  Box bounds;
  std::function<bool(const Vec3& point)> holds;
};

using Geometry = std::variant<Box, Sphere, Cylinder, Polygon, Path, Wire, Revolution, Polyhedron, Region, Composite>;

/// The image under `map` of what lies in any of the parts and in none of the holes.
struct Composite {
  std::vector<Geometry> parts;
  std::vector<Geometry> holes;
  Affine map;
};

}  // namespace fieldfare
