// A model's shapes in their places: transformed, repeated, and with their holes.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/model/shape.hpp"

namespace fieldfare {

struct Solid {
  const Shape* shape = nullptr;
  /// A Box, Sphere, Cylinder, Polygon or Wire whenever it can be one, and never a Path.
  Geometry geometry;
  std::vector<Geometry> holes;  ///< Those subtracted bodies whose bounds meet its own.
  Box bounds;                   ///< Of `geometry`.

  /// The geometry less its holes.
  [[nodiscard]] Geometry carved() const;
};

/// One solid for each copy of each shape that has a material, in order, or several for an imported one. They point into
/// `shapes`, which must be valid.
std::vector<Solid> place_shapes(std::span<const Shape> shapes);

}  // namespace fieldfare
