// How the parts of a tetrahedron are numbered, in a Mesh and in a Topology alike.
//
// Edges: 01, 02, 03, 12, 13, 23. Face i lies opposite corner i. Nodes are evenly spaced: first the corners, then each
// edge's from its lower corner to its higher, then at order 3 the middle of each face.
#pragma once

#include <array>

#include "fieldfare/base/portable.hpp"
#include "fieldfare/base/types.hpp"
#include "fieldfare/kernels/integrate/lagrange.hpp"

namespace fieldfare::mesh {

using Int2 = std::array<int, 2>;
using Int4 = std::array<int, 4>;
using Int6 = std::array<int, 6>;
/// The weights of a cell's corners. They add up to 1.
using Barycentric = std::array<double, 4>;

inline constexpr int highest_order = kernels::highest_lagrange_order;

constexpr int nodes_of_order(int order) { return kernels::lagrange_nodes<3>(order); }

constexpr Int2 corners_of_edge(int edge) {
  return edge < 3 ? Int2{0, edge + 1} : edge < 5 ? Int2{1, edge - 1} : Int2{2, 3};
}

/// `low` is less than `high`.
constexpr int edge_of_corners(int low, int high) { return low == 0 ? high - 1 : low + high; }

/// Rising.
constexpr Int3 corners_of_face(int face) { return {face < 1 ? 1 : 0, face < 2 ? 2 : 1, face < 3 ? 3 : 2}; }

/// A node's barycentric coordinates, times the order.
constexpr Int4 lattice_point(int order, int node) {
  Int4 point{};
  for (int corner = 0; corner < 4; ++corner) point[corner] = kernels::lattice_coordinate<3>(order, node, corner);
  return point;
}

/// The reverse of `lattice_point`.
constexpr int node_at(int order, const Int4& point) {
  Int4 used{};
  int count = 0;
  for (int corner = 0; corner < 4; ++corner) {
    if (point[corner] > 0) used[count++] = corner;
  }
  if (count == 1) return used[0];
  if (count == 2) return 4 + edge_of_corners(used[0], used[1]) * (order - 1) + point[used[1]] - 1;
  return 4 + 6 * (order - 1) + (6 - used[0] - used[1] - used[2]);
}

}  // namespace fieldfare::mesh
