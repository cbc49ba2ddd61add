// How near wires, round bodies and slanted sides come to other metal, in any direction.
#pragma once

#include <vector>

#include "fieldfare/fdtd/grid/survey.hpp"

namespace fieldfare::fdtd {

/// What lies within `radius` of a straight line: a piece of a wire or cylinder, a sphere, or a side of a polygon.
struct Strut {
  Vec3 from{};
  Vec3 to{};
  double radius = 0;
  std::size_t feature = 0;
  double reach = 0;  ///< Clearances beyond this do not matter.
};

struct Clearance {
  double width = std::numeric_limits<double>::infinity();
  Box gap;  ///< Between the two points that are nearest.
};

/// The least of each strut, to other struts and to faces. Bodies that touch anywhere have none, and nor have two
/// points with a strut, port or element between them.
std::vector<Clearance> measure_clearances(const Survey& survey, const std::vector<Strut>& struts);

}  // namespace fieldfare::fdtd
