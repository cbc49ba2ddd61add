// How the stored fields are read on a lattice of points.
#pragma once

#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// Rising node numbers on each axis.
using Selection = std::array<std::vector<int>, 3>;

Selection select_all(const NodeBox& nodes);

/// The lines of a dump: its box grown to the next ones, then thinned.
Selection select_lines(const YeeGrid& grid, const FieldDump& dump);

/// The selected lines, or the middles of the cells above them. The last line has a cell like that below it.
std::array<std::vector<double>, 3> coordinates(const YeeGrid& grid, const Selection& selection, bool dual);

/// A component in SI units by openEMS's rules, which leave H at zero on the outermost lines.
Sampling dump_sampling(const YeeGrid& grid, const Selection& selection, int component, DumpPoints points);

/// The two terms whose sum is the curl of H on the edges along an axis, in SI units.
std::array<Sampling, 2> curl_sampling(const YeeGrid& grid, const Selection& selection, int axis);

/// A component as it is stored, interpolated linearly to the nodes.
Sampling node_sampling(const YeeGrid& grid, const Selection& selection, int component);

}  // namespace fieldfare::fdtd
