// What the grid has made of a model's shapes, for the eye.
#pragma once

#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"

namespace fieldfare::fdtd {

/// The two ends of each metal edge.
std::vector<Vec3> metal_edges(const Discretisation& discretisation);

/// The constants on the three edges of each node, as [axis][k][j][i].
struct EdgeConstants {
  std::vector<float> permittivity, permeability, conductivity, magnetic_conductivity;
};

EdgeConstants edge_constants(const Discretisation& discretisation);

}  // namespace fieldfare::fdtd
