#pragma once

#include <optional>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare::openems {

/// The one axis along which a box has no extent, if there is just one.
inline std::optional<int> sheet_normal(const Box& box) {
  const auto is_flat = [&](int axis) { return box.from[axis] == box.to[axis]; };
  for (int axis = 0; axis < 3; ++axis) {
    if (is_flat(axis) && !is_flat(next_axis(axis)) && !is_flat(next_axis(axis, 2))) return axis;
  }
  return std::nullopt;
}

}  // namespace fieldfare::openems
