// A mesh on a device, ordered for locality, with its edges and faces.
//
// Vertices are numbered along a Hilbert curve. Every edge, face and cell lists its vertices in rising order, and is
// numbered by that list as in a dictionary. So:
// - Cells agree on the direction of each edge and face that they share. About half of them are left-handed: take the
//   absolute value of a Jacobian's determinant, and point a normal away from the corner opposite its face.
// - Whatever begins at one vertex is consecutive. Unknowns keep the locality if each vertex's are followed by those of
//   its edges and faces.
// - The numbers are the same on every device.
#pragma once

#include <vector>

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/buffer.hpp"
#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::mesh {

/// In place of a number.
inline constexpr int none = -1;

template <class T>
using Borrowed = Span<const T>;

/// The tables, held in buffers or borrowed by a kernel. The parts of a cell are in the order of tetrahedron.hpp.
template <template <class> class Array>
struct Tables {
  int order = 1;  ///< Of the geometry of the curved cells; 1 if none is curved.

  Array<Vec3> vertices;
  Array<Int2> edge_vertices;
  Array<Int3> face_vertices;
  Array<Int4> cell_vertices;
  Array<Int6> cell_edges;
  Array<Int4> cell_faces;
  Array<Int2> face_cells;  ///< Rising, but the second is `none` on the boundary.

  // These have an entry for each vertex, and one more.
  Array<int> first_edge;  ///< Of those that begin at the vertex.
  Array<int> first_face;
  Array<int> star_starts;
  Array<int> star_cells;  ///< From star_starts[v] up to star_starts[v + 1]: all the cells at vertex v, rising.

  // These are empty if no cell is curved.
  Array<int> curved_cells;   ///< Rising.
  Array<int> cell_curve;     ///< Each cell's place among the curved cells, or `none` if it is straight.
  Array<Vec3> curved_nodes;  ///< All `nodes_of_order(order)` nodes of one curved cell after another.
};

struct TopologyView : Tables<Borrowed> {
  /// Null for a straight cell.
  FF_HD const Vec3* nodes_if_curved(Index cell) const {
    if (order == 1 || cell_curve[cell] == none) return nullptr;
    return &curved_nodes[Index{cell_curve[cell]} * nodes_of_order(order)];
  }

  /// Which of the cell's four it is, and so which corner is opposite.
  FF_HD int local_face(Index cell, int face) const {
    const Int4 faces = cell_faces[cell];
    return faces[0] == face ? 0 : faces[1] == face ? 1 : faces[2] == face ? 2 : 3;
  }

  /// Of rising vertices; `none` if there is no such edge.
  FF_HD int find_edge(int a, int b) const {
    for (int edge = first_edge[a]; edge < first_edge[a + 1]; ++edge) {
      if (edge_vertices[edge][1] == b) return edge;
    }
    return none;
  }

  /// Of rising vertices; `none` if there is no such face.
  FF_HD int find_face(int a, int b, int c) const {
    for (int face = first_face[a]; face < first_face[a + 1]; ++face) {
      if (face_vertices[face][1] == b && face_vertices[face][2] == c) return face;
    }
    return none;
  }
};

/// Cells that are joined through faces. Bodies that share only an edge or a vertex are separate pieces.
struct Piece {
  int first_cell = 0;
  Vec3 point{};  ///< The middle of that cell, for messages.
};

struct Topology : Tables<Buffer> {
  Buffer<int> cell_source;  ///< Each cell's place in `Mesh::cells`.
  Buffer<int> cell_piece;
  Buffer<int> boundary_faces;  ///< Those with one cell, rising.

  // On the host.
  std::vector<Piece> pieces;
  /// For each of `Mesh::groups`, its vertices, edges, faces or cells, by its dimension. They rise, and none is
  /// repeated.
  std::vector<std::vector<int>> members;
  std::vector<Warning> warnings;  ///< The mesh's own, and faults that need not stop a run, such as unfused bodies.

  [[nodiscard]] int vertex_count() const { return static_cast<int>(vertices.size()); }
  [[nodiscard]] int edge_count() const { return static_cast<int>(edge_vertices.size()); }
  [[nodiscard]] int face_count() const { return static_cast<int>(face_vertices.size()); }
  [[nodiscard]] int cell_count() const { return static_cast<int>(cell_vertices.size()); }
  [[nodiscard]] TopologyView view() const;
};

/// Throws InputError, with the place, for a mesh that no study could use: see docs/meshes.md.
Topology build_topology(Stream& stream, const Mesh& mesh);

}  // namespace fieldfare::mesh
