// The map from the reference cell to a straight or curved cell, for kernels.
//
// The integral of f over a cell is the sum of weight * map.measure * f over the points of `kernels::quadrature<3>`.
// That over a face is the sum of weight * map.area * f over those of `kernels::quadrature<2>`.
#pragma once

#include <cmath>

#include "fieldfare/kernels/integrate/frame.hpp"
#include "fieldfare/kernels/integrate/lagrange.hpp"
#include "fieldfare/mesh/topology.hpp"

namespace fieldfare::fem {

using Frame = kernels::Frame<double, 3>;
using Sample = kernels::Sample<3>;

struct CellMap : Frame {
  Vec3 position;
};

/// Of the straight cell with the same corners.
FF_HD Frame straight_frame(const mesh::TopologyView& mesh, Index cell) {
  const mesh::Int4 corners = mesh.cell_vertices[cell];
  const Vec3 origin = mesh.vertices[corners[0]];
  kernels::Square<double, 3> edges;
  FF_ALWAYS_UNROLL for (int m = 0; m < 3; ++m) {
    const Vec3 end = mesh.vertices[corners[m + 1]];
    edges[m] = {end[0] - origin[0], end[1] - origin[1], end[2] - origin[2]};
  }
  return kernels::frame_of<double, 3>(edges);
}

/// From the positions of `count` nodes and their basis functions at the point, each given by a function of the node.
template <class Position, class Basis>
FF_HD CellMap interpolate_map(int count, const Position& position_of, const Basis& basis_of) {
  // Offsets from one node keep their digits in a small cell far from the origin.
  const Vec3 origin = position_of(0);
  Vec3 position = origin;
  kernels::Square<double, 3> tangents{};
  for (int node = 1; node < count; ++node) {
    const Vec3 point = position_of(node);
    const Sample basis = basis_of(node);
    FF_ALWAYS_UNROLL for (int p = 0; p < 3; ++p) {
      const double offset = point[p] - origin[p];
      position[p] += basis.value * offset;
      FF_ALWAYS_UNROLL for (int m = 0; m < 3; ++m) tangents[m][p] += basis.gradient[m] * offset;
    }
  }
  return {kernels::frame_of<double, 3>(tangents), position};
}

FF_HD CellMap cell_map(const mesh::TopologyView& mesh, Index cell, const mesh::Barycentric& at) {
  if (const Vec3* nodes = mesh.nodes_if_curved(cell)) {
    return interpolate_map(
        mesh::nodes_of_order(mesh.order), [&](int node) { return nodes[node]; },
        [&](int node) { return kernels::lagrange_basis<3>(mesh.order, node, at); });
  }
  Vec3 position{};
  FF_ALWAYS_UNROLL for (int corner = 0; corner < 4; ++corner) {
    const Vec3 vertex = mesh.vertices[mesh.cell_vertices[cell][corner]];
    FF_ALWAYS_UNROLL for (int p = 0; p < 3; ++p) position[p] += at[corner] * vertex[p];
  }
  return {straight_frame(mesh, cell), position};
}

/// A point of a face, seen from one of its cells.
struct FaceMap {
  mesh::Barycentric at;  ///< In the cell.
  CellMap cell;
  Vec3 normal;  ///< Of unit length, out of the cell.
  double area;  ///< Of a flat face that is stretched as this one is here.
};

/// `side` is the cell's local face. `on_face` weighs the face's rising vertices, so it is one point for both cells.
FF_HD mesh::Barycentric point_of_side(int side, const kernels::Barycentric<2>& on_face) {
  return {side == 0 ? 0 : on_face[0],
          side == 1  ? 0
          : side < 1 ? on_face[0]
                     : on_face[1],
          side == 2  ? 0
          : side < 2 ? on_face[1]
                     : on_face[2],
          side == 3 ? 0 : on_face[2]};
}

FF_HD FaceMap face_map(const mesh::TopologyView& mesh, Index cell, int side, const kernels::Barycentric<2>& on_face) {
  const mesh::Barycentric at = point_of_side(side, on_face);
  const CellMap map = cell_map(mesh, cell, at);
  // The weight of the opposite corner rises into the cell, by one over the height.
  const Vec3 inward =
      map.gradient(side == 0 ? Vec3{-1, -1, -1} : Vec3{side == 1 ? 1.0 : 0, side == 2 ? 1.0 : 0, side == 3 ? 1.0 : 0});
  const double slope = std::sqrt(inward[0] * inward[0] + inward[1] * inward[1] + inward[2] * inward[2]);
  return {at, map, {-inward[0] / slope, -inward[1] / slope, -inward[2] / slope}, 3 * map.measure * slope};
}

}  // namespace fieldfare::fem
