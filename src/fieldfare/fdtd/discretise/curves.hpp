#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// The electric edges that follow the lines from point to point, in order. They join the nodes nearest to the points,
/// each step taking the neighbour that advances and stays closest. What lies outside the model's lines is left out.
std::vector<Edge> edges_along(const YeeGrid& grid, std::span<const Vec3> points);

}  // namespace fieldfare::fdtd
