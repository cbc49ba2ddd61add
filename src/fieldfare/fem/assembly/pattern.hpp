// The sparsity pattern, with no search for duplicates. Two nodes of a cell span one of its vertices, edges or faces, or
// the whole cell. Each such part is given to one of its cells, and only that cell lists the pair.
#pragma once

#include <bit>
#include <cstdint>

#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::fem::assembly {

/// A block for each pair of nodes that share a cell. The values are unset.
kernels::CsrMatrix<double> sparsity_pattern(Stream& stream, const Space& space, int components);

/// An edge goes to the last of its cells, which its lower vertex finds in its star.
struct GiveEdges {
  mesh::TopologyView mesh;
  Span<int> edge_owners;

  FF_HD void operator()(Index vertex) const {
    for (int k = mesh.star_starts[vertex]; k < mesh.star_starts[vertex + 1]; ++k) {
      const int cell = mesh.star_cells[k];
      const mesh::Int4 corners = mesh.cell_vertices[cell];
      FF_ALWAYS_UNROLL for (int edge = 0; edge < 6; ++edge) {
        if (corners[mesh::corners_of_edge(edge)[0]] == vertex) edge_owners[mesh.cell_edges[cell][edge]] = cell;
      }
    }
  }
};

/// Bit s stands for the part of a cell whose corners are the bits of s.
using Parts = std::uint16_t;

struct FindOwnedParts {
  mesh::TopologyView mesh;
  Span<const int> edge_owners;
  Span<Parts> owned;

  FF_HD void operator()(Index cell) const {
    constexpr int whole = 0b1111;
    unsigned parts = 1U << whole;
    FF_ALWAYS_UNROLL for (int corner = 0; corner < 4; ++corner) {
      const int vertex = mesh.cell_vertices[cell][corner], opposite_face = mesh.cell_faces[cell][corner];
      parts |= unsigned{mesh.star_cells[mesh.star_starts[vertex]] == cell} << (1 << corner);
      parts |= unsigned{mesh.face_cells[opposite_face][0] == cell} << (whole ^ 1 << corner);
    }
    FF_ALWAYS_UNROLL for (int edge = 0; edge < 6; ++edge) {
      const mesh::Int2 ends = mesh::corners_of_edge(edge);
      parts |= unsigned{edge_owners[mesh.cell_edges[cell][edge]] == cell} << (1 << ends[0] | 1 << ends[1]);
    }
    owned[cell] = static_cast<Parts>(parts);
  }
};

/// Which of its nodes a cell lists in the row of one of them.
struct Listing {
  static constexpr int count_shift = 24;
  static constexpr int table_size = 512;

  Span<const Parts> owned;
  /// For each local row, a word for each value of the low byte of `Parts`, and then of the high byte. It has a bit for
  /// each local column, and their count above those. The two words have no column in common, so they add up.
  Span<const std::uint32_t> tables;

  FF_HD int count(Incidence at) const { return static_cast<int>(word(at) >> count_shift); }
  FF_HD std::uint32_t columns(Incidence at) const { return word(at) & ((1U << count_shift) - 1); }
  FF_HD std::uint32_t word(Incidence at) const {
    const int parts = owned[at.cell()], table = at.local() * table_size;
    return tables[table + parts % 256] + tables[table + 256 + parts / 256];
  }
};

struct CountColumns {
  SpaceView space;
  Listing listing;
  Span<Index> lengths;

  FF_HD void operator()(Index node) const {
    Index length = 0;
    for (const Incidence at : space.cells_at(node)) length += listing.count(at);
    lengths[node] = length;
  }
};

FF_HD int first_of(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return std::countr_zero(bits);
#endif
}

/// In no order.
struct ListColumns {
  SpaceView space;
  Listing listing;
  Span<const Index> starts;
  Span<int> columns;

  FF_HD void operator()(Index node) const {
    Index entry = starts[node];
    for (const Incidence at : space.cells_at(node)) {
      const int* nodes = space.nodes_of(at.cell());
      for (std::uint32_t left = listing.columns(at); left != 0; left &= left - 1) {
        columns[entry++] = nodes[first_of(left)];
      }
    }
  }
};

}  // namespace fieldfare::fem::assembly
