#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// The electric edges that follow the lines from point to point, in order. They join the nodes nearest to the points,
/// each step taking the neighbour that advances and stays closest. What lies outside the model's lines is left out.
std::vector<Edge> edges_along(const YeeGrid& grid, std::span<const Vec3> points);

/// The same by openEMS's route, which may stray, or overshoot and come back. Between neighbours that are equally close
/// its rounding decides, so distances are taken in the unit of the drawing.
std::vector<Edge> edges_as_openems(const YeeGrid& grid, std::span<const Vec3> points, double drawn_unit);

}  // namespace fieldfare::fdtd
