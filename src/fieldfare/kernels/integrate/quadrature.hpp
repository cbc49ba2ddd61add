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

/// All basis functions of an order, at one point of a rule after another.
template <int kDim>
std::vector<Sample<kDim>> tabulate_basis(int order, const std::vector<QuadraturePoint<kDim>>& rule) {
  std::vector<Sample<kDim>> samples;
  for (const QuadraturePoint<kDim>& point : rule) {
    for (int node = 0; node < lagrange_nodes<kDim>(order); ++node) {
      samples.push_back(lagrange_basis<kDim>(order, node, point.at));
    }
  }
  return samples;
}

}  // namespace fieldfare::kernels
