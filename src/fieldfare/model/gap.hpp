// Where lumped ports and elements lie.
#pragma once

#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// A line, sheet or block from one conductor to another.
struct Gap {
  Box box;
  Direction direction;
  Origin origin;
  bool direction_given = true;  ///< If not, a reader gives it that of its port or element.

  /// The lower and the upper face along its direction.
  [[nodiscard]] std::array<Box, 2> ends() const {
    std::array faces{box, box};
    faces[0].to[direction.axis] = box.from[direction.axis];
    faces[1].from[direction.axis] = box.to[direction.axis];
    return faces;
  }
};

/// Those of a port or an element: its parts, or else its box.
template <class Lumped>
std::vector<Gap> gaps_of(const Lumped& lumped) {
  std::vector<Gap> gaps = lumped.parts;
  if (gaps.empty()) gaps.emplace_back(lumped.box, lumped.direction, lumped.origin);
  return gaps;
}

}  // namespace fieldfare
