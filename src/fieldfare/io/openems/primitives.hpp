#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare::openems {

struct Primitive {
  Node node;
  Geometry geometry;  ///< In metres.
  double priority = 0;
};

/// Those of one property, in the file's order. A MultiBox gives one for each box.
std::vector<Primitive> read_primitives(const Node& property, double metres_per_unit, std::vector<Warning>& warnings);

/// The box that a lumped element or a probe takes. Refuses a transformation, which openEMS would ignore there.
Box plain_bounds(const Primitive& primitive);

}  // namespace fieldfare::openems
