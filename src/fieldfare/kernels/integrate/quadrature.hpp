#pragma once

#include <vector>

#include "fieldfare/kernels/integrate/lagrange.hpp"

namespace fieldfare::kernels {

template <int kDim>
struct QuadraturePoint {
  Barycentric<kDim> at{};
  double weight = 0;
};

/// A rule that gives the mean of any polynomial up to that degree over a triangle or tetrahedron. Its points lie
/// inside, and its weights are positive and add up to 1.
template <int kDim>
std::vector<QuadraturePoint<kDim>> quadrature(int degree);

}  // namespace fieldfare::kernels
