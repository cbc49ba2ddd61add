// The fields of the studies without waves, cut to a monitor's box. Coordinates are in metres.
#pragma once

#include <optional>
#include <string>

#include "fieldfare/model/geometry.hpp"
#include "fieldfare/post/static_results.hpp"

namespace fieldfare::io::vtk {

/// A .vtu file of the cells that reach into the box, as Lagrange tetrahedra of their full order.
std::string format_fields(const MeshFields& fields, const std::optional<Box>& box);

/// A .vtr file of the least part of the grid that holds the box.
std::string format_fields(const GridFields& fields, const std::optional<Box>& box);

}  // namespace fieldfare::io::vtk
