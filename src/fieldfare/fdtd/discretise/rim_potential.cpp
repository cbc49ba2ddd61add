#include "fieldfare/fdtd/discretise/rim_potential.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

/// Solves sinh v - v = place by Newton's method. This Schwarz-Christoffel map takes the strip 0 < Im v < 2 pi to the
/// outside of a plate that lies to the right of 0 and -2 pi j. The place must lie over the mid-plane.
Complex unfold_plate(Complex place) {
  const auto turned_to_left = [](Complex value) { return std::arg(-value) + pi; };
  const auto logarithm = [&](Complex value) { return Complex{std::log(std::norm(value)) / 2, turned_to_left(value)}; };
  const double distance = std::sqrt(std::norm(place));
  Complex v = distance < 5 ? std::polar(std::cbrt(6 * distance), turned_to_left(place) / 3)
                           : logarithm(2.0 * (place + logarithm(2.0 * place)));
  for (int round = 0; round < 20 && distance > 1e-4; ++round) {
    const Complex rising = std::exp(v);
    const Complex falling = std::conj(rising) / std::norm(rising);
    const Complex slope = (rising + falling) / 2.0 - 1.0;
    const Complex step = ((rising - falling) / 2.0 - v - place) * std::conj(slope) / std::norm(slope);
    v -= step;
    if (std::norm(step) < 1e-8) break;
  }
  return v;
}

}  // namespace

Complex rim_potential(double outside, double height, double thickness) {
  if (thickness == 0) {
    const double radius = std::sqrt(outside * outside + height * height);
    return {std::sqrt((radius + outside) / 2), std::copysign(std::sqrt((radius - outside) / 2), height)};
  }
  const double over_face = std::abs(height) - thickness / 2;
  const Complex place{over_face > 0 ? -outside : -std::max(outside, 0.0), over_face};
  const Complex value = std::sqrt(thickness / pi) * std::cosh(unfold_plate(2 * pi / thickness * place) / 2.0);
  return {value.imag(), std::copysign(value.real(), height)};
}

}  // namespace fieldfare::fdtd
