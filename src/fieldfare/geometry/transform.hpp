#pragma once

#include "fieldfare/geometry/affine.hpp"

namespace fieldfare {

/// The image of a body under a map that can be undone. It is of a plain kind while spheres, cylinders and wires stay
/// round, and boxes and polygons stay upright on some axis. Otherwise it is a Composite of that one part.
Geometry transformed(const Geometry& geometry, const Affine& map);

}  // namespace fieldfare
