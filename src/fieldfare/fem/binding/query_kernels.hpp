// The kernels behind queries.hpp.
#pragma once

#include "fieldfare/mesh/topology.hpp"

namespace fieldfare::fem {

template <class T>
struct GatherAt {
  static constexpr Index grain = 4096;
  Span<const T> from;
  Span<const int> places;
  Span<T> to;

  FF_HD void operator()(Index i) const { to[i] = from[places[i]]; }
};

/// For a maximum: columns 0 to 2 are the coordinates, and 3 to 5 their negatives.
struct SignedCoordinate {
  Span<const Vec3> points;

  FF_HD double operator()(Index i, int column) const { return column < 3 ? points[i][column] : -points[i][column - 3]; }
};

/// Flags the vertices, edges, faces or cells that lie wholly in a box, or else those that only their middle puts there.
struct FlagInBox {
  static constexpr Index grain = 4096;
  mesh::TopologyView mesh;
  int dimension;
  Vec3 from, to;
  bool straddling;
  Span<int> flags;

  FF_HD void operator()(Index entity) const {
    bool wholly = true;
    Vec3 middle{};
    for (int corner = 0; corner <= dimension; ++corner) {
      const Vec3 point = mesh.vertices[vertex(entity, corner)];
      wholly = wholly && holds(point);
      FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) middle[axis] += point[axis] / (dimension + 1);
    }
    flags[entity] = (straddling ? !wholly && holds(middle) : wholly) ? 1 : 0;
  }

  FF_HD Index vertex(Index entity, int corner) const {
    if (dimension == 3) return mesh.cell_vertices[entity][corner];
    if (dimension == 2) return mesh.face_vertices[entity][corner];
    return dimension == 1 ? mesh.edge_vertices[entity][corner] : entity;
  }

  FF_HD bool holds(const Vec3& point) const {
    bool inside = true;
    FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) inside =
        inside && point[axis] >= from[axis] && point[axis] <= to[axis];
    return inside;
  }
};

/// Flags the vertices that several pieces share.
struct FlagJoints {
  static constexpr Index grain = 4096;
  mesh::TopologyView mesh;
  Span<const int> cell_pieces;
  Span<int> flags;

  FF_HD void operator()(Index vertex) const {
    const int first = mesh.star_starts[vertex];
    int flag = 0;
    for (int k = first + 1; k < mesh.star_starts[vertex + 1]; ++k) {
      if (cell_pieces[mesh.star_cells[k]] != cell_pieces[mesh.star_cells[first]]) flag = 1;
    }
    flags[vertex] = flag;
  }
};

struct ListFlagged {
  static constexpr Index grain = 4096;
  Span<const int> scanned_flags;
  Span<int> list;

  FF_HD void operator()(Index i) const {
    if (scanned_flags[i + 1] != scanned_flags[i]) list[scanned_flags[i]] = static_cast<int>(i);
  }
};

}  // namespace fieldfare::fem
