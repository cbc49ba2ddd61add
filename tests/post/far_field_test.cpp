#include "fieldfare/post/far_field.hpp"

#include <random>

#include "fieldfare/base/constants.hpp"
#include "support/catch.hpp"

using namespace fieldfare;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

constexpr double k = 2 * pi;  // Lengths are in wavelengths.
const std::vector<double> theta = pattern_angles(pi / 12, pi);
const std::vector<double> phi = pattern_angles(pi / 12, 2 * pi);

Currents element(Field field, int axis, const Vec3& at, Complex moment) {
  return {field, axis, {{{at[0]}, {at[1]}, {at[2]}}}, {moment}};
}

Pattern pattern_of(std::vector<Currents> currents, std::vector<Mirror> mirrors = {}, const Feed& feed = {}) {
  return far_field({std::move(currents), std::move(mirrors), k, vacuum_impedance}, feed, theta, phi, 1);
}

}  // namespace

TEST_CASE("a short dipole has its directivity, power and phase") {
  const Pattern pattern = pattern_of({element(Field::electric, 2, {0.3, 0, 0}, 1)}, {}, {.accepted = 0.5});

  CHECK_THAT(pattern.directivity, WithinRel(1.5, 1e-9));
  CHECK_THAT(pattern.radiated_power, WithinRel(vacuum_impedance * k * k / (12 * pi), 1e-9));
  CHECK_THAT(*pattern.gain, WithinRel(1.5 * pattern.radiated_power / 0.5, 1e-9));
  CHECK_THAT(pattern.peak_theta, WithinAbs(pi / 2, 1e-9));
  CHECK(pattern.axial_ratio == 1000);
  const Complex along_x = pattern.e_theta[6 * phi.size()];
  CHECK(std::abs(along_x - std::polar(k * vacuum_impedance / (4 * pi), pi / 2 + 0.3 * k)) < 1e-9);
}

TEST_CASE("a steered array has its array factor, and a peak between the angles of the pattern") {
  const int count = 16;
  const double cosine = 0.41;
  Currents array{Field::electric, 0, {{{0}, {0}, {}}}};
  for (int i = 0; i < count; ++i) {
    array.positions[2].push_back(0.5 * i);
    array.moments.push_back(std::polar(1.0, -pi * i * cosine));
  }

  const Pattern pattern = pattern_of({array});

  // The series is cut where its terms are about 1e-4.
  const double one = k * vacuum_impedance / (4 * pi);
  CHECK_THAT(pattern.peak_field, WithinRel(count * one, 2e-4));
  CHECK_THAT(pattern.peak_theta, WithinAbs(std::acos(cosine), 2e-4));
  for (std::size_t i = 0; i < theta.size(); ++i) {
    const double half_phase = pi * (std::cos(theta[i]) - cosine) / 2;
    const double factor = std::abs(std::sin(count * half_phase) / std::sin(half_phase));
    CHECK_THAT(std::abs(pattern.e_phi[i * phi.size() + 6]) / one, WithinAbs(factor, 2e-4 * count));
  }
}

TEST_CASE("a finely sampled aperture has the pattern of its continuous sum") {
  const int count = 120;
  const Vec2 sides{3, 2};
  Currents aperture{
      Field::magnetic, 1, {{{}, {}, {0}}}, std::vector<Complex>(Index{count} * count, 1.0 / (count * count))};
  for (const int axis : {0, 1}) {
    for (int i = 0; i < count; ++i) aperture.positions[axis].push_back(sides[axis] * ((i + 0.5) / count - 0.5));
  }

  const Pattern pattern = pattern_of({aperture});

  const auto factor = [](double phase) { return std::sin(phase) / (count * std::sin(phase / count)); };
  for (std::size_t i = 1; i + 1 < theta.size(); ++i) {
    const Vec3 direction = Bearing{theta[i], phi[2]}.unit_vector();
    const double expected = factor(pi * sides[0] * direction[0]) * factor(pi * sides[1] * direction[1]);
    const Complex e_theta = pattern.e_theta[i * phi.size() + 2] / Complex(0, -k / (4 * pi));
    CHECK(std::abs(e_theta - expected * std::cos(phi[2])) < 1e-5);
  }
}

TEST_CASE("crossed dipoles in quadrature are circularly polarised along their axis") {
  const Pattern pattern = pattern_of({element(Field::electric, 0, {}, 1), element(Field::electric, 1, {}, {0, -1})});

  CHECK_THAT(pattern.axial_ratio, WithinAbs(1, 1e-6));
  CHECK_THAT(pattern.directivity, WithinRel(1.5, 1e-6));
  const std::size_t at_60_degrees = 4 * phi.size() + 5;
  CHECK_THAT(axial_ratio(pattern.e_theta[at_60_degrees], pattern.e_phi[at_60_degrees]), WithinRel(2, 1e-9));
}

TEST_CASE("a Huygens source radiates forwards only") {
  const Pattern pattern =
      pattern_of({element(Field::electric, 0, {}, 1), element(Field::magnetic, 1, {}, vacuum_impedance)}, {},
                 {.incidence = Vec3{0, 0, 1}});

  CHECK_THAT(pattern.directivity, WithinRel(3, 1e-6));
  CHECK(pattern.peak_theta == 0);
  CHECK(*pattern.backscatter < 1e-20 * *pattern.scattering_cross_section);
}

TEST_CASE("a mirror acts as the images of the currents do") {
  std::mt19937 random(GENERATE(range(0, 6)));
  const auto any = [&] { return std::uniform_real_distribution(0.1, 1.0)(random); };
  Mirror mirror{{static_cast<int>(random() % 3), random() % 2 == 0 ? 1 : -1},
                any(),
                random() % 2 == 0 ? Field::electric : Field::magnetic};
  const auto [normal, sign] = mirror.front;
  std::vector<Currents> half;
  std::vector<Currents> whole;
  for (int component = 0; component < 6; ++component) {
    const Field field = component < 3 ? Field::electric : Field::magnetic;
    const Complex moment = Complex(any(), any()) * (component < 3 ? 1 : vacuum_impedance);
    Vec3 at{any(), any(), any()};
    at[normal] = mirror.position + sign * any();
    half.push_back(element(field, component % 3, at, moment));
    whole.push_back(half.back());
    // A conductor shorts the currents of its own kind that lie along it, and those of the other kind that stand on it.
    const bool shorted = field == mirror.conductor ? component % 3 != normal : component % 3 == normal;
    at[normal] = 2 * mirror.position - at[normal];
    whole.push_back(element(field, component % 3, at, shorted ? -moment : moment));
  }

  const Pattern expected = pattern_of(whole);
  const Pattern symmetric = pattern_of(half, {mirror});
  mirror.ground = true;
  const Pattern grounded = pattern_of(half, {mirror});

  double error = 0;
  for (std::size_t i = 0; i < expected.e_theta.size(); ++i)
    error += std::abs(symmetric.e_theta[i] - expected.e_theta[i]) + std::abs(symmetric.e_phi[i] - expected.e_phi[i]);
  CHECK(error < 1e-9 * expected.peak_field);
  CHECK_THAT(grounded.directivity, WithinRel(2 * expected.directivity, 1e-4));
  CHECK(sign * Bearing{grounded.peak_theta, grounded.peak_phi}.unit_vector()[normal] > -1e-9);
}
