// The kernels that look for faults in a mesh.
#pragma once

#include <cstdint>

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/mesh/search_kernels.hpp"

namespace fieldfare::mesh {

enum class Fault {
  // Of a cell.
  flat,
  inverted,
  pinched,  ///< Inverted only at its very edge.
  repeated,
  // Of a face.
  crowded_face,
  folded_face,
  // Of a place in the list of boundary faces.
  touching,
  overlapping,
};
inline constexpr int fault_kinds = static_cast<int>(Fault::overlapping) + 1;

struct FaultTally {
  int first = INT32_MAX;
  int count = 0;
};

struct FaultLog {
  Span<FaultTally> tallies;

  FF_HD void note(Fault fault, Index where) const {
    FaultTally& tally = tallies[static_cast<int>(fault)];
    atomic_min(tally.first, static_cast<int>(where));
    atomic_add(tally.count, 1);
  }
};

/// Thin cells are in common use, so only a height that is next to nothing makes one flat.
FF_HD bool is_flat(const Frame& frame) {
  double longest = 0, widest = 0;
  FF_ALWAYS_UNROLL for (int j = 0; j < 3; ++j) {
    longest = most(longest, largest_part(frame.tangents[j]));
    widest = most(widest, largest_part(outer(frame.tangents[j], frame.tangents[next_axis(j)])));
  }
  const double least_height = 1e-10 * longest + coordinate_rounding * largest_part(frame.point);
  return std::abs(frame.determinant()) <= least_height * widest || widest <= least_height * longest;
}

struct CheckCells {
  TopologyView mesh;
  CurvedMap map;
  Span<bool> right_handed;
  FaultLog log;

  FF_HD void operator()(Index cell) const {
    const Int4 v = mesh.cell_vertices[cell];
    const Vec3* nodes = mesh.nodes_if_curved(cell);
    const Frame frame = nodes == nullptr ? corner_frame(mesh, cell) : map.middle(nodes);
    right_handed[cell] = frame.determinant() > 0;
    if (v[0] == v[1] || v[1] == v[2] || v[2] == v[3] || is_flat(frame)) return log.note(Fault::flat, cell);
    if (cell > 0) {
      const Int4 before = mesh.cell_vertices[cell - 1];
      if (((before[0] ^ v[0]) | (before[1] ^ v[1]) | (before[2] ^ v[2]) | (before[3] ^ v[3])) == 0)
        log.note(Fault::repeated, cell);
    }
    if (nodes == nullptr) return;
    const Distortion distortion = map.distortion(nodes);
    if (distortion.inside <= 0) {
      log.note(Fault::inverted, cell);
    } else if (distortion.anywhere < -1e-6) {
      log.note(Fault::pinched, cell);
    }
  }
};

/// The two cells of a face must lie on opposite sides of it.
struct CheckFaces {
  TopologyView mesh;
  Span<const bool> right_handed;
  FaultLog log;

  FF_HD bool side(int cell, int face) const {
    const Int4 faces = mesh.cell_faces[cell];
    return ((int{faces[1] == face} | int{faces[3] == face}) != 0) == right_handed[cell];
  }

  FF_HD void operator()(Index index) const {
    const int face = static_cast<int>(index);
    const Int2 cells = mesh.face_cells[face];
    if (cells[1] != none && side(cells[0], face) == side(cells[1], face)) log.note(Fault::folded_face, face);
  }
};

/// Just beyond a boundary face there must be no cell.
struct CheckBoundary {
  CellTree tree;
  Span<const int> boundary_faces;
  Span<int> cells_beyond;  ///< Set only where there is a fault.
  FaultLog log;

  FF_HD void operator()(Index i) const {
    constexpr double step = 1e-4, third = (1 + step) / 3;
    const TopologyView& mesh = tree.mesh;
    const int face = boundary_faces[i], cell = mesh.face_cells[face][0];
    Barycentric outside{third, third, third, third};
    outside[mesh.local_face(cell, face)] = -step;
    const Place beyond = tree.nearest(tree.point_at(cell, outside), cell);
    if (least_weight(beyond.weights) < -1e-9) return;
    cells_beyond[i] = beyond.cell;
    bool on_boundary = false;
    for (int corner = 0; corner < 4; ++corner) {
      on_boundary = on_boundary ||
                    (beyond.weights[corner] < 0.05 && mesh.face_cells[mesh.cell_faces[beyond.cell][corner]][1] == none);
    }
    log.note(on_boundary ? Fault::touching : Fault::overlapping, i);
  }
};

}  // namespace fieldfare::mesh
