// Metal that is flat, or thinner than its cells.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// A snapped box or polygon that holds just one plane of the grid becomes a sheet in it, and the upright sides of a
/// sheet move to the nearest lines. Corrections then put its faces back where they are drawn. Other bodies stay.
Geometry snap_foil(Geometry geometry, const YeeGrid& grid);

/// Gives a conductor that has become a sheet its thickness back, by shortening the cells on it.
void correct_foils(const YeeGrid& grid, const Scene& scene, Filling& filling);

}  // namespace fieldfare::fdtd
