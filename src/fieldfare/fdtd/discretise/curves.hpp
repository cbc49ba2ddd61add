#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// A direct route never steps away from its end. That of openEMS may stray, or overshoot and come back.
enum class Route { direct, openems };

/// The electric edges that follow the lines from point to point, in order. They join the nodes nearest to the points,
/// each step taking the neighbour that advances and stays closest. What lies outside the model's lines is left out.
std::vector<Edge> edges_along(const YeeGrid& grid, std::span<const Vec3> points, Route route = Route::direct);

}  // namespace fieldfare::fdtd
