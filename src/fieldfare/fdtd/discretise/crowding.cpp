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
/// to within a 291st of the thickness from the rim. `inwards` and `off` are the half cells in the sheet and off it.
double rim_width(double inwards, double off, double thickness) {
  const double stop = thickness / (4 * pi * std::exp(pi));
  inwards += thickness / (2 * pi) * std::log1p(4 * pi * inwards / thickness);  // A thick strip acts as a wider sheet.
  const double reach = (inwards + std::hypot(inwards, off)) / 2;  // Of the current that the rim's flanks enclose.
  return 8 * reach / std::max(std::log(reach / stop), 1.0);
}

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

}  // namespace fieldfare::fdtd
