// The kernels behind space.hpp and prolongation.hpp.
#pragma once

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/fem/space/space.hpp"

namespace fieldfare::fem::spaces {

/// A cell's edges and faces run the same way as in every other cell, so their nodes need no turning.
struct NumberCellNodes {
  SpaceView space;
  Span<int> cell_nodes;

  FF_HD void operator()(Index cell) const {
    const mesh::Int4 corners = space.mesh.cell_vertices[cell];
    int* node = &cell_nodes[cell * space.nodes_per_cell];
    FF_ALWAYS_UNROLL for (int corner = 0; corner < 4; ++corner)* node++ = space.vertex_node(corners[corner]);
    if (space.order == 1) return;
    FF_ALWAYS_UNROLL for (int edge = 0; edge < 6; ++edge) {
      const int first = space.edge_node(space.mesh.cell_edges[cell][edge], corners[mesh::corners_of_edge(edge)[0]]);
      *node++ = first;
      if (space.order == 3) *node++ = first + 1;
    }
    if (space.order == 2) return;
    FF_ALWAYS_UNROLL for (int side = 0; side < 4; ++side) {
      *node++ = space.face_node(space.mesh.cell_faces[cell][side], corners[mesh::corners_of_face(side)[0]]);
    }
  }
};

/// For each corner of a cell, its nodes on the parts that begin there.
struct NodesByCorner {
  explicit NodesByCorner(int order);

  int starts[5]{};
  int locals[mesh::nodes_of_order(mesh::highest_order)]{};
};

/// A vertex lists the cells at the nodes that follow its own, all of which are in its star. So no two threads meet at a
/// node, and the cells come in order.
struct ListIncidences {
  SpaceView space;
  NodesByCorner by_corner;
  Span<Index> cursors;
  Span<Incidence> incidences;  ///< If empty, it only counts.

  FF_HD void operator()(Index vertex) const {
    for (int k = space.mesh.star_starts[vertex]; k < space.mesh.star_starts[vertex + 1]; ++k) {
      const int cell = space.mesh.star_cells[k];
      const mesh::Int4 corners = space.mesh.cell_vertices[cell];
      const int corner = (corners[0] < vertex) + (corners[1] < vertex) + (corners[2] < vertex);
      for (int i = by_corner.starts[corner]; i < by_corner.starts[corner + 1]; ++i) {
        const int local = by_corner.locals[i];
        const Index place = cursors[space.nodes_of(cell)[local]]++;
        if (incidences.size() > 0) incidences[place] = {cell, local};
      }
    }
  }
};

struct MarkNodesOn {
  SpaceView space;
  int dimension;
  Span<const int> entities;
  Span<int> marks;

  FF_HD void operator()(Index i) const {
    const int entity = entities[i];
    if (dimension == 0) return mark(space.vertex_node(entity));
    if (dimension == 1) {
      const mesh::Int2 ends = space.mesh.edge_vertices[entity];
      mark(space.vertex_node(ends[0]));
      mark(space.vertex_node(ends[1]));
      for (int k = 0; k < space.order - 1; ++k) mark(space.edge_node(entity, ends[0]) + k);
      return;
    }
    const int cell = dimension == 3 ? entity : space.mesh.face_cells[entity][0];
    const int side = dimension == 3 ? mesh::none : space.mesh.local_face(cell, entity);
    for (int local = 0; local < space.nodes_per_cell; ++local) {
      if (dimension == 3 || kernels::lattice_coordinate<3>(space.order, local, side) == 0) {
        mark(space.nodes_of(cell)[local]);
      }
    }
  }

  FF_HD void mark(int node) const { atomic_max(marks[node], 1); }
};

struct ListMarkedNodes {
  Span<const int> marks_before;
  Span<int> nodes;

  FF_HD void operator()(Index node) const {
    if (marks_before[node + 1] > marks_before[node]) nodes[marks_before[node]] = static_cast<int>(node);
  }
};

struct PlaceNodes {
  SpaceView space;
  Span<Vec3> positions;

  FF_HD void operator()(Index node) const {
    const Incidence first = space.first_incidence(node);
    positions[node] = cell_map(space.mesh, first.cell(), kernels::node_weights<3>(space.order, first.local())).position;
  }
};

/// Each thread sums one of the numbers over a run of cells.
struct SumRunsByRegion {
  Span<const int> cell_regions;
  Span<const double> values;
  int regions;
  int width;
  Index run_length;
  Span<double> sums;  ///< At [run][region][number], zero at first.

  FF_HD void operator()(Index i) const {
    const Index run = i / width, number = i % width;
    for (Index cell = run * run_length; cell < (run + 1) * run_length && cell < cell_regions.size(); ++cell) {
      sums[(run * regions + cell_regions[cell]) * width + number] += values[cell * width + number];
    }
  }
};

struct RunSum {
  Span<const double> sums;
  int columns;

  FF_HD double operator()(Index run, int column) const { return sums[run * columns + column]; }
};

/// A row of the prolongation within one cell, by rising column.
struct Stencil {
  static constexpr int most = mesh::nodes_of_order(mesh::highest_order - 1);

  int size;
  int locals[most];
  double weights[most];
};

struct CountStencils {
  SpaceView higher;
  Span<const Stencil> stencils;
  Span<Index> lengths;

  FF_HD void operator()(Index node) const { lengths[node] = stencils[higher.first_incidence(node).local()].size; }
};

struct CopyStencils {
  SpaceView higher;
  SpaceView lower;
  Span<const Stencil> stencils;
  Span<const Index> starts;
  Span<int> columns;
  Span<double> values;

  FF_HD void operator()(Index node) const {
    const Incidence first = higher.first_incidence(node);
    const Stencil& stencil = stencils[first.local()];
    for (int k = 0; k < stencil.size; ++k) {
      columns[starts[node] + k] = lower.nodes_of(first.cell())[stencil.locals[k]];
      values[starts[node] + k] = stencil.weights[k];
    }
  }
};

}  // namespace fieldfare::fem::spaces
