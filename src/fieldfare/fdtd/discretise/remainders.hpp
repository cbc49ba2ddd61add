// The conductors of a scene, each with the bodies that cut into it.
#pragma once

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// Points into the scene.
struct Piece {
  const Geometry* geometry = nullptr;
  Box bounds;
  bool subtracted = false;  ///< A hole of the conductor's own, and not a later shape.

  [[nodiscard]] bool is_flat(int axis) const { return bounds.from[axis] == bounds.to[axis]; }
  [[nodiscard]] bool is_volume() const { return !is_flat(0) && !is_flat(1) && !is_flat(2); }
  [[nodiscard]] bool reaches(int axis, double place, double slack) const {
    return place >= bounds.from[axis] - slack && place <= bounds.to[axis] + slack;
  }
};

struct Remainder {
  std::uint32_t body = 0;
  Piece whole;
  std::vector<Piece> cutters;
  bool is_line = false;  ///< A wire for which its centre line stands.

  /// A later volume cuts a sheet only where it lies on both sides. A subtracted one need only touch it.
  [[nodiscard]] bool must_cross(const Piece& cutter, int axis) const {
    return whole.is_flat(axis) && !cutter.is_flat(axis) && !cutter.subtracted;
  }
};

/// In the order of the scene.
std::vector<Remainder> find_remainders(const Scene& scene, bool strict);

}  // namespace fieldfare::fdtd
