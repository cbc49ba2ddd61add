// Continuous Lagrange elements of order 1 to 3 on a mesh, whatever the order of its geometry.
//
// Each vertex's node is followed by those of the edges and then the faces that begin at it, so the nodes keep the
// locality of the vertices. A field has `width` numbers at each node, side by side: with `count` vectors of
// `components` each, component c of vector j at node i lies at (i * components + c) * count + j.
#pragma once

#include <cstdint>

#include "fieldfare/fem/space/cell_map.hpp"

namespace fieldfare::fem {

/// A cell at a node, and which of that cell's nodes it is.
class Incidence {
 public:
  static constexpr int local_bits = 5;
  static constexpr Index most_cells = Index{1} << (32 - local_bits);

  Incidence() = default;
  FF_HD Incidence(int cell, int local) : bits_(static_cast<std::uint32_t>(cell) << local_bits | local) {}

  FF_HD int cell() const { return static_cast<int>(bits_ >> local_bits); }
  FF_HD int local() const { return static_cast<int>(bits_ & ((1U << local_bits) - 1)); }

 private:
  std::uint32_t bits_;
};

struct Incidences {
  const Incidence* first;
  const Incidence* last;

  FF_HD const Incidence* begin() const { return first; }
  FF_HD const Incidence* end() const { return last; }
};

/// A space as kernels see it.
struct SpaceView {
  mesh::TopologyView mesh;
  int order = 1;
  int nodes_per_cell = 4;
  Span<const int> cell_nodes;  ///< Of one cell after another, in the order of mesh/tetrahedron.hpp.
  Span<const Index> incidence_starts;
  Span<const Incidence> incidences;  ///< From incidence_starts[i] up to [i + 1]: the cells at node i, rising.

  FF_HD const int* nodes_of(Index cell) const { return &cell_nodes[cell * nodes_per_cell]; }
  FF_HD Incidences cells_at(Index node) const {
    return {incidences.data() + incidence_starts[node], incidences.data() + incidence_starts[node + 1]};
  }
  FF_HD Incidence first_incidence(Index node) const { return incidences[incidence_starts[node]]; }

  FF_HD int vertex_node(int vertex) const {
    return vertex + (order - 1) * mesh.first_edge[vertex] + faces_before(vertex);
  }
  /// The first of an edge's `order - 1`.
  FF_HD int edge_node(int edge, int lowest_vertex) const {
    return lowest_vertex + 1 + (order - 1) * edge + faces_before(lowest_vertex);
  }
  /// At order 3 only.
  FF_HD int face_node(int face, int lowest_vertex) const {
    return lowest_vertex + 1 + 2 * mesh.first_edge[lowest_vertex + 1] + face;
  }

  /// Number `which` of a field's `width`, with its gradient, at a point of a cell that has this frame there.
  FF_HD Sample sample(Span<const double> field, int width, int which, Index cell, const mesh::Barycentric& at,
                      const Frame& frame) const {
    Sample sum;
    for (int local = 0; local < nodes_per_cell; ++local) {
      const Sample basis = kernels::lagrange_basis<3>(order, local, at);
      const double value = field[Index{nodes_of(cell)[local]} * width + which];
      sum.value += value * basis.value;
      FF_ALWAYS_UNROLL for (int m = 0; m < 3; ++m) sum.gradient[m] += value * basis.gradient[m];
    }
    return {sum.value, frame.gradient(sum.gradient)};
  }

 private:
  FF_HD int faces_before(int vertex) const { return order == 3 ? mesh.first_face[vertex] : 0; }
};

/// It borrows the topology, which must outlive it and stay where it is.
class Space {
 public:
  /// Throws InputError if the nodes or cells outgrow their 32-bit numbers.
  Space(Stream& stream, const mesh::Topology& topology, int order);

  [[nodiscard]] const mesh::Topology& topology() const { return *topology_; }
  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] int nodes_per_cell() const { return mesh::nodes_of_order(order_); }
  [[nodiscard]] int node_count() const { return static_cast<int>(incidence_starts_.size() - 1); }
  [[nodiscard]] int cell_count() const { return topology_->cell_count(); }
  [[nodiscard]] SpaceView view() const;

 private:
  const mesh::Topology* topology_;
  int order_;
  Buffer<int> cell_nodes_;
  Buffer<Index> incidence_starts_;
  Buffer<Incidence> incidences_;
};

/// The corners of the vertex, edge or face that a cell's node lies in, a bit for each.
constexpr unsigned corners_under(int order, int local) {
  unsigned corners = 0;
  for (int corner = 0; corner < 4; ++corner) {
    if (kernels::lattice_coordinate<3>(order, local, corner) > 0) corners |= 1U << corner;
  }
  return corners;
}

/// The sizes of a space that has not been built, for a forecast.
Index count_nodes(const mesh::Topology& topology, int order);
/// Of its matrices: one for each pair of nodes that share a cell.
Index count_blocks(const mesh::Topology& topology, int order);

/// All the nodes on these vertices, edges, faces or cells (`dimension` 0 to 3), those on their borders too. They rise,
/// and none is repeated.
Buffer<int> nodes_on(Stream& stream, const Space& space, int dimension, Span<const int> entities);

Buffer<Vec3> node_positions(Stream& stream, const Space& space);

/// Sums `width` numbers of each cell over the cells of each region, with the same bits on every run. Gives `width`
/// numbers for one region after another.
std::vector<double> sum_by_region(Stream& stream, Span<const int> cell_regions, int regions, Span<const double> values,
                                  int width);

}  // namespace fieldfare::fem
