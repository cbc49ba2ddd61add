// A weighted sum over the points of an axis, from fewer of them.
#pragma once

#include <vector>

namespace fieldfare::fdtd {

struct Quadrature {
  std::vector<int> points;  ///< Indices into the positions.
  std::vector<double> weights;
};

/// Keeps points about `spacing` apart, and both ends. The weight of each point that is dropped goes to the four nearest
/// that are kept, so that the sum stays the same for a cubic.
Quadrature thin(const std::vector<double>& positions, const std::vector<double>& weights, double spacing);

}  // namespace fieldfare::fdtd
