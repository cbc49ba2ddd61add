// The kernels that find a mesh's separate pieces.
// Pieces are trees of cells, each under a lower one. So a root is its piece's lowest cell, whoever joined what first.
#pragma once

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/mesh/cell_map.hpp"
#include "fieldfare/mesh/fault_kernels.hpp"
#include "fieldfare/mesh/topology.hpp"

namespace fieldfare::mesh {

struct Forest {
  Span<int> parents;

  /// Halves the path on the way.
  FF_HD int root(int cell) const {
    for (int parent = atomic_load(parents[cell]); parent != cell;) {
      const int above = atomic_load(parents[parent]);
      if (above != parent) atomic_store(parents[cell], above);
      cell = parent;
      parent = above;
    }
    return cell;
  }

  FF_HD void join(int low, int high) const {
    while (true) {
      low = root(low);
      high = root(high);
      order_pair(low, high);
      if (low == high) return;
      const int before = atomic_compare_swap(parents[high], high, low);
      if (before == high) return;
      high = before;
    }
  }
};

/// Puts each cell under its lowest neighbour, which leaves few trees to join.
struct PlantForest {
  TopologyView mesh;
  Forest forest;

  FF_HD void operator()(Index cell) const {
    int lowest = static_cast<int>(cell);
    for (const int face : mesh.cell_faces[cell]) lowest = smaller(lowest, mesh.face_cells[face][0]);
    forest.parents[cell] = lowest;
  }
};

struct JoinNeighbours {
  Span<const Int2> face_cells;
  Forest forest;
  Span<int> boundary_marks;

  FF_HD void operator()(Index face) const {
    const Int2 sides = face_cells[face];
    boundary_marks[face] = sides[1] == none ? 1 : 0;
    if (sides[1] != none) forest.join(sides[0], sides[1]);
  }
};

struct FindRoots {
  Forest forest;
  Span<int> roots, root_marks;

  FF_HD void operator()(Index cell) const {
    roots[cell] = forest.root(static_cast<int>(cell));
    root_marks[cell] = roots[cell] == cell ? 1 : 0;
  }
};

/// Turns each cell's root into its piece.
struct NumberPieces {
  TopologyView mesh;
  Span<const int> roots_before;
  Span<int> cell_piece;
  Span<Piece> pieces;

  FF_HD void operator()(Index cell) const {
    const int root = cell_piece[cell];
    cell_piece[cell] = roots_before[root];
    if (root != cell) return;
    Piece piece{root};
    for (const int vertex : mesh.cell_vertices[cell]) add_scaled(piece.point, 0.25, mesh.vertices[vertex]);
    pieces[roots_before[root]] = piece;
  }
};

}  // namespace fieldfare::mesh
