// A box of tetrahedra, for tests and benchmarks.
#pragma once

#include <functional>

#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::testing {

struct BoxMesh {
  Int3 bricks{1, 1, 1};  ///< Along each axis. A brick is six cells.
  Vec3 size{1, 1, 1};    ///< From the origin.
  int order = 1;
  /// How far a vertex may move along each axis, as a share of a brick; up to 0.15 no cell can fold. The sides and the
  /// borders between regions stay where they are.
  double jitter = 0;
  unsigned seed = 1;
  /// Moves every node, last of all.
  std::function<Vec3(const Vec3&)> map;
  /// From 1, for the middle of a brick before `map`. Without it, all is region 1.
  std::function<int(const Vec3&)> region;
};

/// The surface groups are "xmin", "xmax", "ymin", "ymax", "zmin" and "zmax", with tags 1 to 6, at places 0 to 5 of the
/// groups. The volume groups "region 1", "region 2" and so on follow, with those tags.
mesh::Mesh box_mesh(const BoxMesh& box);

}  // namespace fieldfare::testing
