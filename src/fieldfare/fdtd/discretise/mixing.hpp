// The one constant that stands for several materials in the cell of an edge.
#pragma once

#include <span>

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd {

/// A permittivity and its conductivity, or a permeability and its.
struct Constants {
  double relative = 1;
  double loss = 0;
};

struct Ingredient {
  Constants constants;
  double share = 0;  ///< Of the cell.
  Vec3 gradient{};   ///< Of that share as the cell moves, which is along the normal of the surface.
};

/// For a field along `axis`. The shares need not add up to 1. The result comes in steps, to bound the number of media.
Constants mix(std::span<const Ingredient> ingredients, int axis);

}  // namespace fieldfare::fdtd
