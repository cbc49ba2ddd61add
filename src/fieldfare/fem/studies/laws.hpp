// What a medium makes of a gradient, for kernels.
#pragma once

#include <array>
#include <cmath>

#include "fieldfare/base/span.hpp"
#include "fieldfare/kernels/integrate/media.hpp"

namespace fieldfare::fem {

/// One of `count` vectors that lie side by side.
struct Column {
  Span<const double> values;
  int count = 1;
  int which = 0;

  FF_HD double operator[](Index unknown) const { return values[unknown * count + which]; }
};

template <class Medium>
struct Law;

template <>
struct Law<kernels::Diffusion> {
  static constexpr int components = 1;
  static constexpr int flux_components = 3;
  using Gradient = std::array<Vec3, components>;
  using Flux = std::array<double, flux_components>;

  FF_HD static Flux flux(const kernels::Diffusion& medium, const Gradient& gradient) {
    const Vec3& c = medium.conductivity;
    return {-c[0] * gradient[0][0], -c[1] * gradient[0][1], -c[2] * gradient[0][2]};
  }

  /// Its dot product with a flux is twice a density of energy.
  FF_HD static Flux conjugate(const kernels::Diffusion& medium, const Flux& flux) {
    const Vec3& c = medium.conductivity;
    return {flux[0] / c[0], flux[1] / c[1], flux[2] / c[2]};
  }
};

/// The flux is the stress: xx, yy, zz, xy, yz, xz.
template <>
struct Law<kernels::Elasticity> {
  static constexpr int components = 3;
  static constexpr int flux_components = 6;
  using Gradient = std::array<Vec3, components>;
  using Flux = std::array<double, flux_components>;

  FF_HD static Flux flux(const kernels::Elasticity& medium, const Gradient& g) {
    const double mu = medium.mu, swelling = medium.lambda * (g[0][0] + g[1][1] + g[2][2]);
    return {swelling + 2 * mu * g[0][0], swelling + 2 * mu * g[1][1], swelling + 2 * mu * g[2][2],
            mu * (g[0][1] + g[1][0]),    mu * (g[1][2] + g[2][1]),    mu * (g[0][2] + g[2][0])};
  }

  /// The strain, with its shears doubled.
  FF_HD static Flux conjugate(const kernels::Elasticity& medium, const Flux& s) {
    const double swelling = medium.lambda / (3 * medium.lambda + 2 * medium.mu) * (s[0] + s[1] + s[2]);
    const double shear = 1 / medium.mu, stretch = shear / 2;
    return {stretch * (s[0] - swelling),
            stretch * (s[1] - swelling),
            stretch * (s[2] - swelling),
            shear * s[3],
            shear * s[4],
            shear * s[5]};
  }
};

FF_HD double von_mises(const double* s) {
  const double a = s[0] - s[1], b = s[1] - s[2], c = s[2] - s[0];
  return std::sqrt((a * a + b * b + c * c) / 2 + 3 * (s[3] * s[3] + s[4] * s[4] + s[5] * s[5]));
}

}  // namespace fieldfare::fem
