#include "fieldfare/post/far_field.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fieldfare/base/constants.hpp"

namespace fieldfare {
namespace {

bool is_behind(const Mirror& mirror, const Vec3& direction) {
  constexpr double horizon = 1e-9;
  return mirror.ground && mirror.front.sign * direction[mirror.front.axis] < -horizon;
}

/// The direction, or its image in front of the ground planes.
Bearing in_front(const std::vector<Mirror>& mirrors, const Bearing& bearing) {
  Vec3 direction = bearing.unit_vector();
  for (const Mirror& mirror : mirrors) {
    if (is_behind(mirror, direction)) direction[mirror.front.axis] *= -1;
  }
  return Bearing::of(direction);
}

std::vector<Transverse> sample(const Radiator& radiator, const RadiatedField& radiated, std::span<const double> theta,
                               std::span<const double> phi) {
  std::vector<Transverse> values = radiated.field.on_grid(theta, phi);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Vec3 direction = Bearing{theta[i / phi.size()], phi[i % phi.size()]}.unit_vector();
    const bool hidden =
        std::ranges::any_of(radiator.mirrors, [&](const Mirror& mirror) { return is_behind(mirror, direction); });
    const double lead = std::inner_product(direction.begin(), direction.end(), radiated.centre.begin(), 0.0);
    const Complex shift = hidden ? 0 : std::polar(1.0, radiator.wavenumber * lead);
    values[i] = {shift * values[i][0], shift * values[i][1]};
  }
  return values;
}

/// The limit matters near a very small source, where the flux is a tiny part of the reactive power, and less certain
/// than the pattern.
double power_correction(const Radiator& radiator, double integral) {
  if (!radiator.conserved || integral == 0) return 1;
  const auto [watts, limit] = *radiator.conserved;
  const double with_images = watts * std::exp2(radiator.mirrors.size());
  return std::clamp(with_images * 2 * radiator.impedance / integral, 1 / limit, limit);
}

void add_figures_of_feed(const Radiator& radiator, const SphericalField& field, const Feed& feed, Pattern& pattern) {
  if (feed.accepted) {
    // Each mirror image of the port is fed as well.
    const double incident = std::exp2(std::ranges::count(radiator.mirrors, false, &Mirror::ground));
    pattern.total_efficiency = pattern.radiated_power / incident;
    pattern.realized_gain = pattern.directivity * *pattern.total_efficiency;
    if (*feed.accepted > 0) {
      pattern.radiation_efficiency = *pattern.total_efficiency / *feed.accepted;
      pattern.gain = *pattern.realized_gain / *feed.accepted;
    }
  }
  if (feed.incidence) {
    const auto [x, y, z] = *feed.incidence;
    pattern.backscatter = 4 * pi * squared(field.at(Bearing::of({-x, -y, -z})));
    pattern.scattering_cross_section = 2 * radiator.impedance * pattern.radiated_power;
  }
}

}  // namespace

std::vector<double> pattern_angles(double step, double end) {
  const double steps = std::max(std::round(pi / 2 / step), 1.0) * std::round(end / (pi / 2));
  std::vector<double> angles;
  for (int i = 0; i <= steps; ++i) angles.push_back(end * i / steps);
  return angles;
}

Pattern far_field(const Radiator& radiator, const Feed& feed, std::span<const double> theta,
                  std::span<const double> phi, int threads) {
  RadiatedField radiated = radiate(radiator, threads);
  SphericalField::Survey survey = radiated.field.survey();
  const double correction = power_correction(radiator, survey.integral);
  survey.integral *= correction;
  radiated.field.scale(std::sqrt(correction));
  const std::vector<Transverse> values = sample(radiator, radiated, theta, phi);
  Bearing peak = in_front(radiator.mirrors, survey.peak);
  Transverse peak_field = radiated.field.at(peak);
  // A direction of the pattern is named for the peak if it is as strong but for rounding.
  const auto strongest = std::ranges::max_element(values, {}, squared);
  if (strongest != values.end() && squared(*strongest) > (1 - 1e-5) * squared(peak_field)) {
    const std::size_t place = strongest - values.begin();
    peak = {theta[place / phi.size()], phi[place % phi.size()]};
    peak_field = *strongest;
  }

  const double integral = survey.integral / std::exp2(std::ranges::count(radiator.mirrors, true, &Mirror::ground));
  Pattern pattern{.radiated_power = integral / (2 * radiator.impedance),
                  .peak_field = std::sqrt(squared(peak_field)),
                  .peak_theta = peak.theta,
                  .peak_phi = peak.phi,
                  .directivity = integral > 0 ? 4 * pi * squared(peak_field) / integral : 0,
                  .axial_ratio = axial_ratio(peak_field[0], peak_field[1])};
  for (const auto& [e_theta, e_phi] : values) {
    pattern.e_theta.push_back(e_theta);
    pattern.e_phi.push_back(e_phi);
  }
  add_figures_of_feed(radiator, radiated.field, feed, pattern);
  return pattern;
}

Pattern both_sides(Pattern one, Pattern other) {
  if (one.peak_field < other.peak_field) std::swap(one, other);
  for (std::size_t i = 0; i < one.e_theta.size(); ++i) {
    if (one.squared_field(i) > 0) continue;
    one.e_theta[i] = other.e_theta[i];
    one.e_phi[i] = other.e_phi[i];
  }
  const double growth = one.radiated_power > 0 ? 1 + other.radiated_power / one.radiated_power : 1;
  one.radiated_power *= growth;
  one.directivity /= growth;
  for (std::optional<double>* efficiency : {&one.total_efficiency, &one.radiation_efficiency}) {
    if (*efficiency) **efficiency *= growth;
  }
  return one;
}

double axial_ratio(Complex e_theta, Complex e_phi) {
  constexpr double linear = 1000;
  const double right = std::abs(e_theta + Complex(0, 1) * e_phi);
  const double left = std::abs(e_theta - Complex(0, 1) * e_phi);
  return right + left < linear * std::abs(right - left) ? (right + left) / std::abs(right - left) : linear;
}

}  // namespace fieldfare
