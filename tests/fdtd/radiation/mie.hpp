// Mie's series for a sphere in vacuum.
#pragma once

#include <cmath>
#include <optional>

#include "fieldfare/base/types.hpp"

namespace fieldfare::testing {

/// Cross-sections over the sphere's own, pi a^2.
struct MieSphere {
  double backscatter = 0;
  double scattering = 0;
};

/// Without a permittivity the sphere is a perfect conductor.
inline MieSphere mie(double ka, std::optional<double> permittivity = {}) {
  const auto regular = [](unsigned n, double x) { return x * std::sph_bessel(n, x); };
  const auto outgoing = [](unsigned n, double x) { return x * Complex(std::sph_bessel(n, x), std::sph_neumann(n, x)); };
  const auto slope = [](auto function, unsigned n, double x) { return function(n - 1, x) - n / x * function(n, x); };
  const double index = std::sqrt(permittivity.value_or(1));
  Complex back;
  double total = 0;
  for (unsigned n = 1; n < ka + 12; ++n) {
    // The tangential fields on the surface are in this ratio, from the inside.
    const auto coefficient = [&](double value, double derivative) {
      return (value * slope(regular, n, ka) - derivative * regular(n, ka)) /
             (value * slope(outgoing, n, ka) - derivative * outgoing(n, ka));
    };
    const double inner = regular(n, index * ka);
    const double inner_slope = slope(regular, n, index * ka);
    const Complex electric = permittivity ? coefficient(index * inner, inner_slope) : coefficient(1, 0);
    const Complex magnetic = permittivity ? coefficient(inner, index * inner_slope) : coefficient(0, 1);
    back += (2.0 * n + 1) * (n % 2 == 0 ? 1 : -1) * (electric - magnetic);
    total += (2 * n + 1) * (std::norm(electric) + std::norm(magnetic));
  }
  return {std::norm(back) / (ka * ka), 2 * total / (ka * ka)};
}

}  // namespace fieldfare::testing
