// The current of an edge is the sum of those of its open flanks, and meets the resistance of a flat strip of some
// width. Each flank takes that resistance over its part of the current, so that all see the same voltage.
#include "fieldfare/fdtd/discretise/crowding.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

/// `exponent` is that with which the potential grows away from the edge.
std::array<double, 4> shared(const ExposedRun& run, double strip_width, double exponent) {
  std::array<double, 4> weights{};
  double total = 0;
  for (int number = 0; number < 4; ++number) {
    const Flank& flank = run.flanks[number];
    const bool ahead =
        !run.flanks[number ^ 1].open && run.open_flanks() == 3;  // Of a rim, where the field is strongest.
    const double density = std::pow(flank.depth, exponent - 1) * (ahead ? std::sqrt(2.0) : 1);
    weights[number] = 1 / (strip_width * density);
    if (flank.open) total += flank.width * density;
  }
  for (double& weight : weights) weight *= total;
  return weights;
}

/// The current in a thin sheet grows as r^(-1/2) towards its rim. By Lewin's rule the loss is then its square, summed
/// to within this distance from the rim.
double stopping_distance(double thickness) { return thickness / (4 * pi * std::exp(pi)); }

/// A thick strip acts as a wider sheet.
double widened(double inwards, double thickness) {
  return inwards + thickness / (2 * pi) * std::log1p(4 * pi * inwards / thickness);
}

/// `inwards` and `off` are the half cells in the sheet and off it.
double rim_width(double inwards, double off, double thickness) {
  inwards = widened(inwards, thickness);
  const double reach = (inwards + std::hypot(inwards, off)) / 2;  // Of the current that the rim's flanks enclose.
  return 8 * reach / std::max(std::log(reach / stopping_distance(thickness)), 1.0);
}

/// An edge on the staircase of a slanted rim. It has an open flank before it in the plane, and a closed one behind.
struct RimStep {
  int before = 0;
  int behind = 0;
  int below = 0;       ///< The first of the two flanks that stand on the sheet.
  double slant = 0;    ///< The cosine of its angle with the rim.
  double outside = 0;  ///< Of the centre of the flank before it.
  double inside = 0;   ///< Of the centre of that behind.

  RimStep(const ExposedRun& run, int normal, const Bearing& rim) : below(run.flanks[0].axis == normal ? 0 : 2) {
    constexpr double least_slant = 0.05;
    before = 2 - below + (run.flanks[2 - below].open ? 0 : 1);
    behind = before ^ 1;
    slant = std::max(std::abs(rim.outwards[run.flanks[before].axis == next_axis(normal) ? 0 : 1]), least_slant);
    outside = rim.outside + slant * run.flanks[before].depth / 2;
    inside = std::max(-rim.outside, 0.0) + slant * run.flanks[behind].depth / 2;
  }
};

}  // namespace

std::array<double, 4> flank_weights(const ExposedRun& run, const Section& section) {
  const Vec2 widths{run.metal_width(0), run.metal_width(1)};
  if (run.open_flanks() == 4 && section.radius > 0)
    return shared(run, 2 * pi * section.radius / section.straightness, 0);
  if (run.open_flanks() == 3 && section.thickness > 0) {
    const double off = run.flanks[widths[0] > 0 ? 0 : 2].width / 2;
    return shared(run, rim_width(widths[0] + widths[1], off, section.thickness), 0.5);
  }
  // The current grows as r^(-1/3) towards a square corner, which makes a third more loss than an even one.
  // The flanks also enclose a little of the current beyond the half cells.
  if (run.open_flanks() == 2 && widths[0] > 0 && widths[1] > 0)
    return shared(run, 0.8 * (widths[0] + widths[1]), 2.0 / 3);
  return {1, 1, 1, 1};
}

/// The surface is taken as the diagonal of the step.
std::array<double, 4> slope_weights(const ExposedRun& run) {
  const Vec2 widths{run.metal_width(0), run.metal_width(1)};
  if (widths[0] == 0 || widths[1] == 0) return {1, 1, 1, 1};
  const double diagonal = std::hypot(widths[0], widths[1]);
  return {diagonal / widths[1], diagonal / widths[1], diagonal / widths[0], diagonal / widths[0]};
}

/// The field on the last step depends on how the staircase happens to end, so the loss that the grid cannot resolve is
/// spread over the steps near it. Those hold the square of the current over about this many factors of e in distance.
double tilted_rim_weight(const ExposedRun& run, const Section& section) {
  constexpr double resolved = 3.7;
  const double reach = run.flanks[0].width + run.flanks[2].width;
  return section.thickness > 0 ? std::max(std::log(reach / stopping_distance(section.thickness)) / resolved, 1.0) : 1;
}

/// The edge carries all the current between the rim and the centre of the face behind it. The flanks on the sheet take
/// the loss of flat metal, and the one before it, which sees the singular field alone, takes the rest.
std::array<double, 4> slanted_rim_weights(const ExposedRun& run, const Section& section, const Bearing& rim) {
  const RimStep step(run, section.normal, rim);
  const double off = run.flanks[step.before].width / 2;
  const double inside = widened(step.inside, section.thickness);
  // The magnetic potential half a cell off the sheet.
  const auto potential = [&](double depth) { return std::sqrt((std::hypot(depth, off) + depth) / 2); };
  const double ahead = potential(inside - step.inside - step.outside);
  const double reach =
      potential(inside) * std::sqrt(std::hypot(inside, off));  // Makes up for what the flanks farther in miss.
  const double whole = step.slant / 2 * std::max(std::log(reach / stopping_distance(section.thickness)), 1.0);
  const double flat = 2 * std::pow(potential(inside) - ahead, 2) / run.flanks[step.below].width;
  std::array<double, 4> weights{1, 1, 1, 1};
  weights[step.before] = std::max(whole - flat, 0.1 * whole) * off / (2 * ahead * ahead);
  return weights;
}

double slanted_rim_share(const ExposedRun& run, const Section& section, const Bearing& rim) {
  const RimStep step(run, section.normal, rim);
  return step.inside / step.slant / (run.flanks[0].width * run.flanks[2].width);
}

}  // namespace fieldfare::fdtd
