// The plain bodies that triangles stand for. An engine knows their rims, foils and thin wires, which it cannot see in a
// mesh.
#pragma once

#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// Bodies whose union is the polyhedron: boxes, polygons, cylinders and wires, a Composite for one with holes, and a
/// Polyhedron of the shells that are none of these. Empty if no shell is.
std::vector<Geometry> recognise(const Surface& surface, bool is_metal);

}  // namespace fieldfare
