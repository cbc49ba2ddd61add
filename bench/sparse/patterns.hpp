// Where the entries of the benchmark's matrices lie.
#pragma once

#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::bench {

/// Of a square matrix.
struct Pattern {
  std::vector<Index> starts{0};
  std::vector<int> columns;

  [[nodiscard]] Index rows() const { return std::ssize(starts) - 1; }
  [[nodiscard]] Index length(Index row) const { return starts[row + 1] - starts[row]; }
};

// Finite elements on a cube with `side` vertices along an edge, in Morton order. Each cell is cut into tetrahedra in a
// random way, so rows are as uneven as on a Delaunay mesh.
Pattern edge_element_pattern(int side);
Pattern order_two_pattern(int side);
Pattern elasticity_pattern(int side);

// Other matrices of side^3 rows.
Pattern stencil_pattern(int side);
/// Columns are anywhere, and lengths follow a power law up to a tenth of the rows.
Pattern power_law_pattern(int side);

}  // namespace fieldfare::bench
