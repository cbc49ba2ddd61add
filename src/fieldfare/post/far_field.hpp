// From currents to the pattern of an antenna or a scatterer, and its figures.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fieldfare/post/radiation_integral.hpp"
#include "fieldfare/post/radiation_results.hpp"

namespace fieldfare {

/// What drives a radiator, where that is one port or one plane wave.
struct Feed {
  std::optional<double> accepted;  ///< The share that a port takes in of 1 W.
  std::optional<Vec3> incidence;   ///< The direction in which a wave of 1 V/m travels.
};

/// From 0 to `end`, a multiple of 90 degrees, in the steps nearest to `step` that divide 90 degrees.
std::vector<double> pattern_angles(double step, double end);

/// Phases count from the origin of coordinates. The figures do not depend on the angles that are asked for.
Pattern far_field(const Radiator& radiator, const Feed& feed, std::span<const double> theta,
                  std::span<const double> phi, int threads);

/// The whole, from the patterns on the two sides of a ground plane.
Pattern both_sides(Pattern one, Pattern other);

/// The major axis of the ellipse of polarisation over its minor one. It is cut off at 1000, which stands for linear.
double axial_ratio(Complex e_theta, Complex e_phi);

}  // namespace fieldfare
