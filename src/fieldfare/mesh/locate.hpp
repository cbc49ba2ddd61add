#pragma once

#include <vector>

#include "fieldfare/mesh/topology.hpp"

namespace fieldfare::mesh {

struct Place {
  int cell = 0;
  Barycentric weights{};  ///< Of `cell_vertices[cell]`, in the reference cell. None is negative.
};

/// For each point, all the cells that touch it, rising: one inside a cell, two on a face, many at a vertex. A point
/// that misses the mesh only by rounding, or as a true curved surface misses its cells, is moved onto it. Any other
/// point outside gets no place. Each call passes once over the cells, so give all points together.
std::vector<std::vector<Place>> locate(Stream& stream, const Topology& topology, const std::vector<Vec3>& points);

}  // namespace fieldfare::mesh
