#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// One step of a transform. Its parts act in the order of the members, and all but the last about `center`.
struct Move {
  Vec3 center{};
  Vec3 scale{1, 1, 1};
  std::optional<Vec3> mirror;  ///< The normal of the mirror's plane.
  Vec3 angles{};               ///< About x, then y, then z.
  Vec3 axis{0, 0, 1};
  double angle = 0;  ///< Right-handed, about `axis`.
  Vec3 translate{};
};

/// `count` copies in all, each `offset` from the one before.
struct Repeat {
  int count = 1;
  Vec3 offset{};
};

/// Of two overlapping shapes the later wins. `Conventions` says how sheets fare.
/// Engines take shapes through `place_shapes` (geometry/solids.hpp), which applies the last three members in order.
struct Shape {
  std::string name;
  std::string material;  ///< Empty for a shape that is only subtracted from others.
  Geometry geometry;
  Origin origin;
  std::optional<double> sheet_thickness;  ///< Of a flat conductor with loss. Many skin depths if absent.
  std::optional<double> max_size;         ///< Of the cells on the shape.
  std::vector<Move> transform;
  std::vector<Repeat> repeat;         ///< Each repeats all that those before it have made.
  std::vector<std::string> subtract;  ///< Names of shapes, which cut where they themselves are placed.
};

}  // namespace fieldfare
