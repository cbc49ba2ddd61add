#include "fieldfare/fdtd/discretise/mixing.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// Equal ratios from `low` to `high`, which are exact.
double in_steps(double value, double low, double high) {
  constexpr double steps = 32;
  if (low == high) return low;
  const double step = std::round(steps * std::log(value / low) / std::log(high / low));
  return step >= steps ? high : low * std::pow(high / low, step / steps);
}

/// Five binary digits of its share of `most`.
double in_steps(double value, double most) {
  if (value < 1e-6 * most || most == 0) return 0;
  int exponent = 0;
  const double digits = std::frexp(value / most, &exponent);
  return most * std::ldexp(std::round(32 * digits) / 32, exponent);
}

}  // namespace

Constants mix(std::span<const Ingredient> ingredients, int axis) {
  double whole = 0;
  double mean = 0;
  double mean_inverse = 0;
  Vec2 range{HUGE_VAL, 0};
  for (const auto& [constants, share, gradient] : ingredients) {
    whole += share;
    mean += share * constants.relative;
    mean_inverse += share / constants.relative;
    range = {std::min(range[0], constants.relative), std::max(range[1], constants.relative)};
  }
  mean /= whole;
  mean_inverse /= whole;
  Vec3 normal{};
  for (const Ingredient& part : ingredients) normal = normal + (part.constants.relative - mean) * part.gradient;
  const double across =
      range[0] == range[1] || normal == Vec3{} ? 0 : normal[axis] * normal[axis] / dot(normal, normal);
  const double relative = 1 / (across * mean_inverse + (1 - across) / mean);

  // The loss is the change of that under a small imaginary part of each constant.
  double loss = 0;
  double most_loss = 0;
  for (const auto& [constants, share, gradient] : ingredients) {
    const double slope = across / (constants.relative * constants.relative) + (1 - across) / (mean * mean);
    loss += share / whole * constants.loss * slope * relative * relative;
    most_loss = std::max(most_loss, constants.loss);
  }
  return {in_steps(relative, range[0], range[1]), in_steps(loss, most_loss)};
}

}  // namespace fieldfare::fdtd
