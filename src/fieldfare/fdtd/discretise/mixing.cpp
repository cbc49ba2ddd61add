#include "fieldfare/fdtd/discretise/mixing.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// Loss is a small imaginary part, so it follows by the derivative.
Constants inverse(const Constants& constants) {
  return {1 / constants.relative, constants.loss / (constants.relative * constants.relative)};
}

Constants blend(const Constants& a, double share_of_b, const Constants& b) {
  return plus(plus({}, 1 - share_of_b, a), share_of_b, b);
}

/// The edge that takes a surplus also carries some field across the surface, which then stores too much energy: an
/// error of first order. The giver makes up for it by passing on a little more.
Constants lightened(const Constants& harmonic, const Constants& mean, const Steps& range) {
  constexpr double largest_share = 0.3;
  const double wanted = (mean.relative / harmonic.relative - 1) / (std::pow(range.most / harmonic.relative, 2) - 1);
  return plus(harmonic, -std::min({wanted, largest_share, 1 - range.least / harmonic.relative}), harmonic);
}

}  // namespace

Constants Steps::operator()(const Constants& constants) const {
  constexpr double steps = 32;
  Constants rounded{least};
  if (least < most) {
    const double step = std::round(steps * std::log(constants.relative / least) / std::log(most / least));
    rounded.relative = step == steps ? most : least * std::pow(most / least, step / steps);
  }
  if (most_loss > 0 && constants.loss > 1e-6 * most_loss) {
    int exponent = 0;
    const double digits = std::frexp(constants.loss / most_loss, &exponent);
    rounded.loss = most_loss * std::ldexp(std::round(steps * digits) / steps, exponent);
  }
  return rounded;
}

Mixture mix(std::span<const Ingredient> ingredients, int axis) {
  Mixture result{.steps = {HUGE_VAL}};
  double whole = 0;
  double whole_line = 0;
  for (const Ingredient& part : ingredients) {
    whole += part.share;
    whole_line += part.line_share;
    result.steps = {std::min(result.steps.least, part.constants.relative),
                    std::max(result.steps.most, part.constants.relative),
                    std::max(result.steps.most_loss, part.constants.loss)};
  }
  Constants mean;
  Constants mean_inverse;
  Constants line_inverse;
  for (const Ingredient& part : ingredients) {
    mean = plus(mean, part.share / whole, part.constants);
    mean_inverse = plus(mean_inverse, part.share / whole, inverse(part.constants));
    line_inverse = plus(line_inverse, part.line_share, inverse(part.constants));
  }
  result.alone = result.kept = mean;
  Vec3& normal = result.inwards;
  for (const Ingredient& part : ingredients)
    normal = normal + (part.constants.relative - mean.relative) * part.gradient;
  if (result.steps.least == result.steps.most || normal == Vec3{}) return result;

  const double across = normal[axis] * normal[axis] / dot(normal, normal);
  result.alone = inverse(blend(inverse(mean), across, mean_inverse));
  if (whole_line < 0.999) return result;  // Some of the edge is in metal.
  const Constants harmonic = inverse(line_inverse);
  if (harmonic.relative >= mean.relative) {
    result.alone = mean;
    return result;
  }
  // An edge that lies nearly along the surface carries little of the field across it, and does better to keep the
  // plain mean. The changeover is that which gave dielectric balls of permittivity 4 to 36 their best resonances.
  const double harm = 12 * across * std::sqrt(mean.relative / harmonic.relative);
  const double passed = harm * harm / (1 + harm * harm);
  if (passed < 1e-3) return result;
  result.kept = blend(mean, passed, lightened(harmonic, mean, result.steps));
  result.surplus = {mean.relative - result.kept.relative, std::max(mean.loss - result.kept.loss, 0.0)};
  return result;
}

}  // namespace fieldfare::fdtd
