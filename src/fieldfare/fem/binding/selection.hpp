// From an `on` to the vertices, edges, faces and cells that it means.
#pragma once

#include <vector>

#include "fieldfare/fem/binding/problem.hpp"

namespace fieldfare::fem {

struct BoundBoundary {
  Boundary boundary;
  Entities where;
};

/// The model's boundaries in their order and then, in electrostatics, the walls of its domain.
///
/// A face that several name goes to the most specific: one that lies within the other, or else a box before a shape's
/// side before a name. Equals share it if they can add up, as a flux and convection do. Throws InputError if they
/// cannot, and for a selection that is empty or cannot take its kind. Adds the faces to `problem.sheets`.
std::vector<BoundBoundary> bind_boundaries(Problem& problem);

/// Throws InputError if a place has none.
std::vector<int> select_cells(Problem& problem, const Selection& selection);

/// The faces and cells of the shapes and regions that are of metal.
Entities metal_of(const Problem& problem);

}  // namespace fieldfare::fem
