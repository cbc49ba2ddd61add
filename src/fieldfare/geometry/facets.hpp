#pragma once

#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// A flat part of a body's surface that is normal to an axis.
struct Facet {
  Box extent;  ///< Flat along the axis.
  int axis = 0;
  int outwards = 1;
};

/// Those of any body and its holes. Of a polygon only the two ends count, and of a polyhedron the largest facets.
std::vector<Facet> flat_facets(const Geometry& geometry);

}  // namespace fieldfare
