#pragma once

#include <optional>
#include <string>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// Of two overlapping shapes the later wins. `Conventions` says how sheets fare.
struct Shape {
  std::string name;
  std::string material;
  Geometry geometry;
  Origin origin;
  std::optional<double> sheet_thickness;  ///< Of a flat conductor with loss. Many skin depths if absent.
  std::optional<double> max_size;         ///< Of the cells on the shape.
};

}  // namespace fieldfare
