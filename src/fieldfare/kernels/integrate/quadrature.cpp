#include "fieldfare/kernels/integrate/quadrature.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fieldfare/kernels/require.hpp"

namespace fieldfare::kernels {
namespace {

/// At x, the first `count` polynomials that are orthonormal on [-1, 1] under the mean with weight (1 - x)^power.
std::vector<double> jacobi_polynomials(int count, int power, double x) {
  std::vector<double> values{1};
  double before = 0, coupling = 0;
  for (int k = 0; k + 1 < count; ++k) {
    const double s = 2 * k + power + 2;
    const double centre = power == 0 ? 0 : -power * power / ((s - 2) * s);
    const double next_coupling = 2 * (k + 1) * (k + 1 + power) / (s * std::sqrt(s * s - 1));
    values.push_back(((x - centre) * values[k] - coupling * before) / next_coupling);
    before = values[k];
    coupling = next_coupling;
  }
  return values;
}

/// Gauss's rule for the mean over [0, 1] with weight (1 - x)^power. `at` is (1 - x, x).
std::vector<QuadraturePoint<1>> gauss_jacobi(int points, int power) {
  std::vector<QuadraturePoint<1>> rule;
  for (int root = 0; root < points; ++root) {
    // By bisection: the polynomials change sign once for each root of the last that lies above x.
    double low = -1, high = 1;
    for (int step = 0; step < 60; ++step) {
      const double middle = (low + high) / 2;
      const std::vector<double> values = jacobi_polynomials(points + 1, power, middle);
      int above = 0;
      for (int k = 0; k < points; ++k) above += (values[k] < 0) != (values[k + 1] < 0);
      (above > root ? low : high) = middle;
    }
    const std::vector<double> values = jacobi_polynomials(points, power, low);
    rule.push_back(
        {{(1 - low) / 2, (1 + low) / 2}, 1 / std::inner_product(values.begin(), values.end(), values.begin(), 0.0)});
  }
  return rule;
}

/// Stroud's conical product: copies of the rule of one dimension less, which shrink toward the last corner.
template <int kDim>
std::vector<QuadraturePoint<kDim>> conical_rule(int points) {
  if constexpr (kDim == 1) {
    return gauss_jacobi(points, 0);
  } else {
    const auto base = conical_rule<kDim - 1>(points);
    std::vector<QuadraturePoint<kDim>> rule;
    for (const auto& [height, weight] : gauss_jacobi(points, kDim - 1)) {
      for (const auto& below : base) {
        QuadraturePoint<kDim> point{.weight = weight * below.weight};
        for (int corner = 0; corner < kDim; ++corner) point.at[corner] = height[0] * below.at[corner];
        point.at[kDim] = height[1];
        rule.push_back(point);
      }
    }
    return rule;
  }
}

/// Each point, under every permutation of the corners.
std::vector<QuadraturePoint<3>> symmetric_rule(std::initializer_list<QuadraturePoint<3>> orbits) {
  std::vector<QuadraturePoint<3>> rule;
  for (QuadraturePoint<3> point : orbits) {
    std::ranges::sort(point.at);
    do rule.push_back(point);
    while (std::ranges::next_permutation(point.at).found);
  }
  return rule;
}

Barycentric<3> toward_corner(double a) { return {a, a, a, 1 - 3 * a}; }
Barycentric<3> toward_edge(double a) { return {a, a, 0.5 - a, 0.5 - a}; }

/// With 4, 14 and 24 points where the conical rule has 8, 27 and 64. Empty for other degrees.
std::vector<QuadraturePoint<3>> short_tetrahedron_rule(int degree) {
  const double root5 = std::sqrt(5.0), a = (3 - root5) / 12;
  switch (degree) {
    case 2:
      return symmetric_rule({{toward_corner((5 - root5) / 20), 0.25}});
    case 4:
    case 5:
      return symmetric_rule({{toward_corner(0.31088591926330060980), 0.11268792571801585080},
                             {toward_corner(0.09273525031089122640), 0.07349304311636194954},
                             {toward_edge(0.04550370412564964949), 0.04254602077708146644}});
    case 6:
      return symmetric_rule({{toward_corner(0.21460287125915202929), 0.03992275025816749210},
                             {toward_corner(0.04067395853461135312), 0.01007721105532064295},
                             {toward_corner(0.32233789014227551034), 0.05535718154365472210},
                             {{a, a, (1 + root5) / 12, (5 + root5) / 12}, 27.0 / 560}});
    default:
      return {};
  }
}

}  // namespace

template <int kDim>
std::vector<QuadraturePoint<kDim>> quadrature(int degree) {
  require(degree >= 0, "A quadrature rule cannot have degree {}.", degree);
  if constexpr (kDim == 3) {
    if (auto rule = short_tetrahedron_rule(degree); !rule.empty()) return rule;
  }
  return conical_rule<kDim>(degree / 2 + 1);
}

template std::vector<QuadraturePoint<2>> quadrature<2>(int);
template std::vector<QuadraturePoint<3>> quadrature<3>(int);

}  // namespace fieldfare::kernels
