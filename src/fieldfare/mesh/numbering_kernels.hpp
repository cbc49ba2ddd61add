// The kernels that number vertices, cells, edges and faces. Each is a counting sort by the lowest vertex, after which
// one thread puts the few things at a vertex in order.
#pragma once

#include <cstdint>

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/mesh/cell_map.hpp"
#include "fieldfare/mesh/fault_kernels.hpp"
#include "fieldfare/mesh/topology.hpp"

namespace fieldfare::mesh {

/// `Elements` on a device.
struct ElementsView {
  Span<const int> nodes;
  int width;

  FF_HD const int* operator[](Index element) const { return &nodes[element * width]; }
};

FF_HD void order_pair(int& a, int& b) {
  const int low = smaller(a, b);
  b = larger(a, b);
  a = low;
}

FF_HD Int4 rising(Int4 v) {
  order_pair(v[0], v[1]);
  order_pair(v[2], v[3]);
  order_pair(v[0], v[2]);
  order_pair(v[1], v[3]);
  order_pair(v[1], v[2]);
  return v;
}

/// Which corner the vertex is, among rising ones.
FF_HD int corner_of(const Int4& corners, int vertex) {
  return int{corners[0] < vertex} + int{corners[1] < vertex} + int{corners[2] < vertex};
}

/// Lists the places that were marked with 1, from the scan of the marks.
struct ListMarked {
  Span<const int> before;
  Span<int> list;

  FF_HD void operator()(Index i) const {
    if (before[i + 1] > before[i]) list[before[i]] = static_cast<int>(i);
  }
};

struct MarkCorners {
  ElementsView cells;
  Span<int> marks;

  FF_HD void operator()(Index cell) const {
    FF_ALWAYS_UNROLL for (int corner = 0; corner < 4; ++corner) atomic_store(marks[cells[cell][corner]], 1);
  }
};

/// The distance along a Hilbert curve, by Skilling's method (AIP Conference Proceedings 707, 2004).
struct HilbertKeys {
  static constexpr int bits = 21;

  Span<const Vec3> nodes;
  Span<const int> corner_nodes;
  Vec3 origin;
  double scale;  ///< To below 2^bits.
  Span<std::uint64_t> keys;

  /// Puts two zeros before each bit.
  FF_HD static std::uint64_t spread(std::uint64_t x) {
    x = (x | x << 32) & 0x001F00000000FFFF;
    x = (x | x << 16) & 0x001F0000FF0000FF;
    x = (x | x << 8) & 0x100F00F00F00F00F;
    x = (x | x << 4) & 0x10C30C30C30C30C3;
    return (x | x << 2) & 0x1249249249249249;
  }

  FF_HD void operator()(Index i) const {
    const Vec3 offset = difference(nodes[corner_nodes[i]], origin);
    unsigned x[3];
    FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) x[axis] = static_cast<unsigned>(offset[axis] * scale);
    for (int bit = bits - 1; bit > 0; --bit) {
      const unsigned below = (1U << bit) - 1;
      FF_ALWAYS_UNROLL for (unsigned& along : x) {
        const unsigned mirrored = below & (0U - (along >> bit & 1));
        const unsigned exchanged = (x[0] ^ along) & (below ^ mirrored);
        x[0] ^= mirrored ^ exchanged;
        along ^= exchanged;
      }
    }
    std::uint64_t gray = spread(x[0]) << 2 | spread(x[1]) << 1 | spread(x[2]);
    FF_ALWAYS_UNROLL for (int shift = 1; shift < 64; shift *= 2) gray ^= gray >> shift;
    keys[i] = gray;
  }
};

struct PlaceVertices {
  Span<const Vec3> nodes;
  Span<const int> corner_nodes;
  Span<Vec3> vertices;
  Span<int> vertex_after;  ///< For each node, one more than its vertex; so zero if it is none.

  FF_HD void operator()(Index vertex) const {
    vertices[vertex] = nodes[corner_nodes[vertex]];
    vertex_after[corner_nodes[vertex]] = static_cast<int>(vertex) + 1;
  }
};

/// The nodes of a mesh as its vertices.
struct Renumbering {
  Span<const int> vertex_after;

  FF_HD int operator()(int node) const { return vertex_after[node] - 1; }
  FF_HD Int4 corners(const int* nodes) const {
    return {(*this)(nodes[0]), (*this)(nodes[1]), (*this)(nodes[2]), (*this)(nodes[3])};
  }
};

struct CountCells {
  ElementsView cells;
  Renumbering vertex_of;
  Span<int> counts;
  Span<int> arrivals;  ///< How many came before each at its vertex.

  FF_HD void operator()(Index cell) const {
    arrivals[cell] = atomic_add(counts[rising(vertex_of.corners(cells[cell]))[0]], 1);
  }
};

struct ScatterCells {
  ElementsView cells;
  Renumbering vertex_of;
  Span<const int> first_cell, arrivals;
  Span<Int4> cell_vertices;
  Span<int> cell_source;

  FF_HD void operator()(Index cell) const {
    const Int4 corners = rising(vertex_of.corners(cells[cell]));
    const int place = first_cell[corners[0]] + arrivals[cell];
    cell_vertices[place] = corners;
    cell_source[place] = static_cast<int>(cell);
  }
};

FF_HD std::uint64_t pair_key(int high, int low) {
  return static_cast<std::uint64_t>(high) << 32 | static_cast<unsigned>(low);
}

struct SortCells {
  Span<const int> first_cell;
  Span<Int4> cell_vertices;
  Span<int> cell_source;

  FF_HD void operator()(Index vertex) const {
    const int begin = first_cell[vertex], end = first_cell[vertex + 1];
    for (int next = begin + 1; next < end; ++next) {
      const Int4 corners = cell_vertices[next];
      const int source = cell_source[next];
      const std::uint64_t head = pair_key(corners[1], corners[2]), tail = pair_key(corners[3], source);
      int place = next;
      for (; place > begin; --place) {
        const Int4 other = cell_vertices[place - 1];
        const std::uint64_t other_head = pair_key(other[1], other[2]);
        if (other_head < head || (other_head == head && pair_key(other[3], cell_source[place - 1]) < tail)) break;
        cell_vertices[place] = other;
        cell_source[place] = cell_source[place - 1];
      }
      cell_vertices[place] = corners;
      cell_source[place] = source;
    }
  }
};

struct MarkCurved {
  ElementsView cells;
  Span<const Vec3> nodes;
  Span<const int> cell_source;
  CurvedMap map;
  Span<int> marks;

  FF_HD void operator()(Index cell) const {
    const int* own = cells[cell_source[cell]];
    const Frame corners = straight_frame(nodes[own[0]], nodes[own[1]], nodes[own[2]], nodes[own[3]]);
    bool straight = true;
    for (int node = 4; node < cells.width && straight; ++node)
      straight = !is_off_place(corners, difference(nodes[own[node]], map.straight_place(corners, node)));
    marks[cell] = straight ? 0 : 1;
  }
};

struct GatherCurved {
  ElementsView cells;
  Span<const Vec3> nodes;
  Renumbering vertex_of;
  Span<const int> cell_source, curved_before;
  CurvedMap map;
  Span<int> cell_curve;
  Span<Vec3> curved_nodes;

  FF_HD void operator()(Index cell) const {
    const int place = curved_before[cell];
    cell_curve[cell] = curved_before[cell + 1] > place ? place : none;
    if (cell_curve[cell] == none) return;
    const int* own = cells[cell_source[cell]];
    const Int4 given = vertex_of.corners(own), sorted = rising(given);
    for (int node = 0; node < cells.width; ++node) {
      Int4 point{};
      for (int corner = 0; corner < 4; ++corner) point[corner] = map.lattice(node)[corner_of(sorted, given[corner])];
      // A cell with a repeated corner has no such point. It is refused later.
      const bool exists = point[0] + point[1] + point[2] + point[3] == map.order();
      curved_nodes[Index{place} * cells.width + node] = nodes[own[exists ? node_at(map.order(), point) : 0]];
    }
  }
};

// A star ends with the cells that begin at its vertex, so only corners 1 to 3 need counting and sorting.

struct CountStars {
  Span<const Int4> cell_vertices;
  Span<int> counts;
  Span<Int3> arrivals;

  FF_HD void operator()(Index cell) const {
    const Int4 corners = cell_vertices[cell];
    arrivals[cell] = {atomic_add(counts[corners[1]], 1), atomic_add(counts[corners[2]], 1),
                      atomic_add(counts[corners[3]], 1)};
  }
};

struct AddStarts {
  Span<const int> first_cell;
  Span<int> star_starts;

  FF_HD void operator()(Index vertex) const { star_starts[vertex] += first_cell[vertex]; }
};

struct ScatterStars {
  Span<const Int4> cell_vertices;
  Span<const Int3> arrivals;
  Span<const int> first_cell, star_starts;
  Span<int> star_cells;

  FF_HD void operator()(Index index) const {
    const int cell = static_cast<int>(index);
    const Int4 corners = cell_vertices[cell];
    star_cells[star_starts[corners[0] + 1] - (first_cell[corners[0] + 1] - cell)] = cell;
    FF_ALWAYS_UNROLL for (int k = 0; k < 3; ++k) star_cells[star_starts[corners[k + 1]] + arrivals[cell][k]] = cell;
  }
};

struct SortStars {
  Span<const int> star_starts;
  Span<int> star_cells;

  FF_HD void operator()(Index vertex) const {
    const int begin = star_starts[vertex], end = star_starts[vertex + 1];
    for (int next = begin + 1; next < end; ++next) {
      const int cell = star_cells[next];
      int place = next;
      for (; place > begin && star_cells[place - 1] > cell; --place) star_cells[place] = star_cells[place - 1];
      star_cells[place] = cell;
    }
  }
};

/// Distinct keys, rising, in borrowed memory.
template <class Key>
struct ShortSet {
  Key* keys;
  int size;

  /// Without branches, which would be guessed wrongly.
  FF_HD int rank(Key key) const {
    int below = 0;
    for (int i = 0; i < size; ++i) below += keys[i] < key ? 1 : 0;
    return below;
  }

  FF_HD void insert(Key key) {
    const int place = rank(key);
    if (place < size && keys[place] == key) return;
    for (int i = place; i < size; ++i) {
      const Key displaced = keys[i];
      keys[i] = key;
      key = displaced;
    }
    keys[size++] = key;
  }
};

/// Room for the other vertices of the edges and faces that begin at each vertex. A cell begins three of each at its
/// first corner, and at most two edges and one face at any other.
struct PartLists {
  static constexpr int edges_per_cell = 9, faces_per_cell = 6;

  TopologyView mesh;
  Span<const int> first_cell;
  Span<int> edge_keys;
  Span<std::uint64_t> face_keys;

  FF_HD int* edges_at(Index vertex) const {
    return &edge_keys[Index{2} * mesh.star_starts[vertex] + first_cell[vertex]];
  }
  FF_HD std::uint64_t* faces_at(Index vertex) const {
    return &face_keys[mesh.star_starts[vertex] + Index{2} * first_cell[vertex]];
  }

  /// Calls `on_edge(cell, local edge, key)` and `on_face(cell, local face, key)`, in the order of the cells.
  template <class OnEdge, class OnFace>
  FF_HD void visit(Index vertex, const OnEdge& on_edge, const OnFace& on_face) const {
    for (int place = mesh.star_starts[vertex]; place < mesh.star_starts[vertex + 1]; ++place) {
      const int cell = mesh.star_cells[place];
      const Int4 v = mesh.cell_vertices[cell];
      if (v[0] == vertex) {
        on_edge(cell, 0, v[1]);
        on_edge(cell, 1, v[2]);
        on_edge(cell, 2, v[3]);
        on_face(cell, 3, pair_key(v[1], v[2]));
        on_face(cell, 2, pair_key(v[1], v[3]));
        on_face(cell, 1, pair_key(v[2], v[3]));
      } else if (v[1] == vertex) {
        on_edge(cell, 3, v[2]);
        on_edge(cell, 4, v[3]);
        on_face(cell, 0, pair_key(v[2], v[3]));
      } else if (v[2] == vertex) {
        on_edge(cell, 5, v[3]);
      }
    }
  }
};

struct ListParts {
  PartLists lists;
  Span<int> edge_counts, face_counts;

  FF_HD void operator()(Index vertex) const {
    ShortSet<int> edges{lists.edges_at(vertex), 0};
    ShortSet<std::uint64_t> faces{lists.faces_at(vertex), 0};
    lists.visit(
        vertex, [&](int, int, int key) { edges.insert(key); }, [&](int, int, std::uint64_t key) { faces.insert(key); });
    edge_counts[vertex] = edges.size;
    face_counts[vertex] = faces.size;
  }
};

struct NumberParts {
  PartLists lists;
  Span<Int2> edge_vertices;
  Span<Int3> face_vertices;
  Span<Int6> cell_edges;
  Span<Int4> cell_faces;
  Span<Int2> face_cells;
  FaultLog log;

  FF_HD void operator()(Index index) const {
    const int vertex = static_cast<int>(index);
    const int first_edge = lists.mesh.first_edge[vertex], first_face = lists.mesh.first_face[vertex];
    const ShortSet<int> edges{lists.edges_at(vertex), lists.mesh.first_edge[vertex + 1] - first_edge};
    const ShortSet<std::uint64_t> faces{lists.faces_at(vertex), lists.mesh.first_face[vertex + 1] - first_face};
    for (int i = 0; i < edges.size; ++i) edge_vertices[first_edge + i] = {vertex, edges.keys[i]};
    for (int i = 0; i < faces.size; ++i) {
      face_vertices[first_face + i] = {vertex, static_cast<int>(faces.keys[i] >> 32), static_cast<int>(faces.keys[i])};
      face_cells[first_face + i] = {none, none};
    }
    lists.visit(
        vertex, [&](int cell, int local, int key) { cell_edges[cell][local] = first_edge + edges.rank(key); },
        [&](int cell, int local, std::uint64_t key) {
          const int face = first_face + faces.rank(key);
          cell_faces[cell][local] = face;
          Int2& sides = face_cells[face];
          if (sides[1] != none) log.note(Fault::crowded_face, face);
          sides[sides[0] == none ? 0 : 1] = cell;
        });
  }
};

/// The vertex, edge or face that each point, line or triangle is; or `none`.
struct FindElements {
  TopologyView mesh;
  ElementsView elements;
  Renumbering vertex_of;
  Span<int> found;

  FF_HD void operator()(Index element) const {
    Int4 v{INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    for (int corner = 0; corner < elements.width; ++corner) v[corner] = vertex_of(elements[element][corner]);
    v = rising(v);
    if (elements.width == 1 || v[0] == none) {
      found[element] = v[0];
    } else {
      found[element] = elements.width == 2 ? mesh.find_edge(v[0], v[1]) : mesh.find_face(v[0], v[1], v[2]);
    }
  }
};

}  // namespace fieldfare::mesh
