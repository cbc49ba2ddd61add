// The straight, sharp edges of conductors: the rims of sheets and the corners of solids.
#pragma once

#include <span>

#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/discretise/rim_bearings.hpp"
#include "fieldfare/fdtd/grid/faces.hpp"

namespace fieldfare::fdtd {

/// Which of the four faces round a metal edge are metal, as [next axis, the one after][below, above].
using Fins = std::array<std::array<bool, 2>, 2>;
Fins fins_of(const YeeGrid& grid, const NodeMap<MetalMask>& metal, const Edge& edge);

/// How far past its rim at this node a foil acts as if it went on, for E and for H.
Vec2 widening_by_thickness(const YeeGrid& grid, const Filling& filling, const Box& drawn, const Int3& node, int normal,
                           double cell_across);

/// Makes the field that is singular at each edge of these faces an exact solution on the cells beside it.
/// Spots that have a bearing are left to their slanted rims.
void correct_rims(const YeeGrid& grid, std::span<const Face> faces, const Bearings& slanted, Filling& filling,
                  int threads);

}  // namespace fieldfare::fdtd
