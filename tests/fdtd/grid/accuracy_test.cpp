// Answers with no grid settings, against closed forms and NEC-2.
#include <cmath>

#include "fdtd/grid/cross_section.hpp"
#include "fdtd/studies/models.hpp"
#include "fieldfare/fdtd/forecast.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using rig::mm;

/// Of the complete elliptic integrals of the first kind: K(k') / K(k).
double elliptic_ratio(double k) { return std::comp_ellint_1(std::sqrt(1 - k * k)) / std::comp_ellint_1(k); }

/// Hammerstad and Jensen (1980), for a height of 1. Good to 0.2%.
LineConstants hammerstad_jensen(double width, double permittivity, double thickness = 0) {
  const auto in_air = [](double u) {
    const double f = 6 + (2 * pi - 6) * std::exp(-std::pow(30.666 / u, 0.7528));
    return vacuum_impedance / (2 * pi) * std::log(f / u + std::sqrt(1 + 4 / (u * u)));
  };
  const double wider =
      thickness > 0 ? thickness / pi *
                          std::log1p(4 * std::numbers::e / thickness * std::pow(std::tanh(std::sqrt(6.517 * width)), 2))
                    : 0;
  const double u = width + wider * (1 + 1 / std::cosh(std::sqrt(permittivity - 1))) / 2;
  const double a = 1 + std::log((std::pow(u, 4) + std::pow(u / 52, 2)) / (std::pow(u, 4) + 0.432)) / 49 +
                   std::log1p(std::pow(u / 18.1, 3)) / 18.7;
  const double b = 0.564 * std::pow((permittivity - 0.9) / (permittivity + 3), 0.053);
  const double effective = (permittivity + 1) / 2 + (permittivity - 1) / 2 * std::pow(1 + 10 / u, -a * b);
  return {in_air(u) / std::sqrt(effective), effective * std::pow(in_air(width + wider) / in_air(u), 2)};
}

/// A bar that runs through the domain along x, from two corners of its cross-section in mm.
Box bar(Vec2 from, Vec2 to) { return {{0, from[0] * mm, from[1] * mm}, {40 * mm, to[0] * mm, to[1] * mm}}; }

Model line_in(const Box& domain, double permittivity) {
  Model model;
  model.study.frequencies = {0.1e9, 1e9};
  model.materials["laminate"].permittivity = {permittivity, permittivity, permittivity};
  model.domain.box = domain;
  return model;
}

Model microstrip(double width, double permittivity, double thickness = 0) {
  Model model = line_in(bar({-40, 0}, {40, 40}), permittivity);
  model.domain.walls[2][0].kind = WallKind::pec;
  model.shapes = {{"", "laminate", bar({-40, 0}, {40, 1})},
                  {"", "pec", bar({-width / 2, 1}, {width / 2, 1 + thickness})}};
  return model;
}

Model stripline(const std::vector<Box>& strips) {
  Model model = line_in(bar({-10, -1}, {10, 1}), 1);
  model.domain.walls[2] = {Wall{WallKind::pec}, Wall{WallKind::pec}};
  for (const Box& strip : strips) model.shapes.push_back({"", "pec", strip});
  return model;
}

double live(double /*y*/, double /*z*/) { return 1; }

void check_line(const LineConstants& found, const LineConstants& expected, double tolerance = 0.015) {
  CHECK_THAT(found.impedance, WithinRel(expected.impedance, tolerance));
  CHECK_THAT(found.permittivity, WithinRel(expected.permittivity, tolerance / 2));
}

// The promise is 2% of impedance and 1% of permittivity. The cross-section gets three quarters of that.
TEST_CASE("a microstrip has the impedance and permittivity of Hammerstad and Jensen", "[line]") {
  const double permittivity = GENERATE(2.0, 10.0);
  const double width = GENERATE(0.2, 0.5, 1.0, 2.0, 5.0);
  CAPTURE(width, permittivity);
  check_line(CrossSection(microstrip(width, permittivity)).constants(live), hammerstad_jensen(width, permittivity));
}

TEST_CASE("a microstrip's thickness counts, whether or not it gets a cell", "[line]") {
  const double width = GENERATE(0.5, 2.0);
  const double thickness = GENERATE(0.01, 0.035, 0.07, 0.15);
  CAPTURE(width, thickness);
  // The closed form itself is good to about 1% here.
  check_line(CrossSection(microstrip(width, 4.4, thickness)).constants(live), hammerstad_jensen(width, 4.4, thickness),
             0.025);
}

TEST_CASE("a rim between given lines acts where it is drawn", "[line]") {
  const double width = GENERATE(1.8, 1.9, 2.1, 2.2);
  Model model = microstrip(2, 4.4);
  model.grid.lines = resolve(model, {}).grid.lines;
  model.shapes = microstrip(width, 4.4).shapes;
  check_line(CrossSection(model).constants(live), hammerstad_jensen(width, 4.4));
}

TEST_CASE("single and coupled striplines have Cohn's exact impedances", "[line]") {
  const double width = GENERATE(0.3, 1.0, 3.0);
  const double single = vacuum_impedance / 4 * elliptic_ratio(std::tanh(pi * width / 4));
  check_line(CrossSection(stripline({bar({-width / 2, 0}, {width / 2, 0})})).constants(live), {single, 1});
  for (const double gap : {0.1, 0.6}) {
    CAPTURE(width, gap);
    const CrossSection pair(
        stripline({bar({-gap / 2 - width, 0}, {-gap / 2, 0}), bar({gap / 2, 0}, {gap / 2 + width, 0})}));
    const double inner = std::tanh(pi * width / 4);
    const double outer = std::tanh(pi * (width + gap) / 4);
    // The two strips lie in parallel.
    check_line(pair.constants(live), {vacuum_impedance / 8 * elliptic_ratio(inner * outer), 1});
    check_line(pair.constants([](double y, double) { return y > 0 ? 1.0 : -1.0; }),
               {vacuum_impedance / 8 * elliptic_ratio(inner / outer), 1});
  }
}

TEST_CASE("a coplanar line on a deep substrate has the impedance of its conformal map", "[line]") {
  const double gap = GENERATE(0.1, 0.4, 1.5);
  Model model = line_in(bar({-40, -40}, {40, 40}), 10);
  model.shapes = {{"", "laminate", bar({-40, -40}, {40, 0})},
                  {"", "pec", bar({-40, 0}, {40, 0})},
                  {"", "vacuum", bar({-0.5 - gap, 0}, {-0.5, 0})},
                  {"", "vacuum", bar({0.5, 0}, {0.5 + gap, 0})}};
  const double impedance = vacuum_impedance / 4 / std::sqrt(5.5) * elliptic_ratio(1 / (1 + 2 * gap));
  check_line(
      CrossSection(model).constants([&](double y, double) { return std::abs(y) < (0.5 + gap / 2) * mm ? 1.0 : 0.0; }),
      {impedance, 5.5});
}

TEST_CASE("a square coaxial line has its exact impedance", "[line]") {
  Model model = line_in(bar({-1, -1}, {1, 1}), 1);
  for (const int axis : {1, 2}) model.domain.walls[axis] = {Wall{WallKind::pec}, Wall{WallKind::pec}};
  model.shapes = {{"", "pec", bar({-0.5, -0.5}, {0.5, 0.5})}};
  // Bowman's conformal map gives a capacitance of 10.2341 eps0 for sides of 2 to 1.
  check_line(CrossSection(model).constants(live), {vacuum_impedance / 10.2341, 1});
}

TEST_CASE("a wire over ground has the impedance of its true radius", "[wire]") {
  const double radius = GENERATE(1e-4, 0.01, 0.1, 0.2, 0.4);
  Model model = line_in(bar({-60, 0}, {60, 60}), 1);
  model.domain.walls[2][0].kind = WallKind::pec;
  model.shapes = {{"", "pec", Cylinder{{0, 0, 2 * mm}, {40 * mm, 0, 2 * mm}, radius * mm}}};
  check_line(CrossSection(model).constants(live), {vacuum_impedance / (2 * pi) * std::acosh(2 / radius), 1}, 0.02);
}

TEST_CASE("a round coaxial line has the impedance of its radii", "[wire]") {
  const double radius = GENERATE(0.02, 0.1, 0.2, 0.3, 0.45, 0.7);
  Model model = line_in(bar({-1.2, -1.2}, {1.2, 1.2}), 2.1);
  model.domain.background = "pec";
  model.shapes = {{"", "laminate", Cylinder{{0, 0, 0}, {40 * mm, 0, 0}, mm}},
                  {"", "pec", Cylinder{{0, 0, 0}, {40 * mm, 0, 0}, radius * mm}}};
  check_line(CrossSection(model).constants(
                 [&](double y, double z) { return std::hypot(y, z) < (1 + radius) / 2 * mm ? 1.0 : 0.0; }),
             {vacuum_impedance / (2 * pi * std::sqrt(2.1)) * std::log(1 / radius), 2.1});
}

TEST_CASE("a microstrip between lumped ports shows its impedance, and two lengths of it its permittivity") {
  const double frequency = 2e9;
  const LineConstants expected = hammerstad_jensen(2, 4.4);
  // A quarter of a millimetre high, so that it has no dispersion to speak of.
  const double height = 0.25 * mm;
  const auto measure = [&](double length) {
    Model model = line_in({{-mm, 0, 0}, {length + mm, 5 * mm, 5 * mm}}, 4.4);
    model.study.frequencies = {frequency};
    model.domain.walls[1][0].kind = WallKind::pmc;
    model.domain.walls[2][0].kind = WallKind::pec;
    model.shapes = {{"", "laminate", Box{{-mm, 0, 0}, {length + mm, 5 * mm, height}}},
                    {"", "pec", Box{{0, -height, height}, {length, height, height}}}};
    for (const double x : {0.0, length}) model.ports.push_back({"", {{x, 0, 0}, {x, height, height}}, {}, 100, x == 0});
    const SParameters network = *testing::solve(model).s_parameters;
    const Complex back = network.values[network.index(0, 0, 0)];
    const Complex through = network.values[network.index(0, 1, 0)];
    const Complex ratio = (std::pow(1.0 + back, 2) - through * through) / (std::pow(1.0 - back, 2) - through * through);
    return Vec2{50 * std::sqrt(ratio).real(),
                std::acos((1.0 - back * back + through * through) / (2.0 * through)).real()};
  };
  const Vec2 shorter = measure(8 * mm);
  const Vec2 longer = measure(16 * mm);
  const double index = (longer[1] - shorter[1]) * speed_of_light / (2 * pi * frequency * 8 * mm);
  check_line({longer[0], index * index}, expected, 0.02);
}

/// Thin wires, and a port along z between two points.
Model antenna(const std::vector<std::vector<Vec3>>& wires, double radius, const Box& gap) {
  Model model;
  model.study = {.frequencies = testing::evenly(240e6, 360e6, 24), .tolerance = 3e-3};
  for (const std::vector<Vec3>& points : wires) {
    model.shapes.push_back(
        {"", "pec", points.size() == 2 ? Geometry{Cylinder{points[0], points[1], radius}} : Wire{points, radius}});
  }
  model.ports = {{"feed", gap}};
  return model;
}

/// Half a metre long, with an upright gap of 20 mm and arms that run in a direction.
Model dipole(double radius, const Vec3& way) {
  const double arm = 0.24 / std::hypot(way[0], way[1], way[2]);
  const auto on_side = [&](double side) {
    return std::vector<Vec3>{{0, 0, side * 0.01},
                             {side * arm * way[0], side * arm * way[1], side * (0.01 + arm * way[2])}};
  };
  return antenna({on_side(-1), on_side(1)}, radius, {{0, 0, -0.01}, {0, 0, 0.01}});
}

/// Where the reactance rises through zero. The promise is 2%; NEC-2 itself moves by 0.5% with its segments.
void check_resonance(const Results& results, double megahertz, double resistance) {
  const SParameters& network = *results.s_parameters;
  const auto impedance = [&](std::size_t f) { return 50.0 * (1.0 + network.values[f]) / (1.0 - network.values[f]); };
  std::size_t f = 1;
  while (f + 1 < network.frequencies.size() && impedance(f).imag() < 0) ++f;
  const double share = impedance(f - 1).imag() / (impedance(f - 1) - impedance(f)).imag();
  const double found = std::lerp(network.frequencies[f - 1], network.frequencies[f], share);
  CHECK_THAT(found, WithinRel(megahertz * 1e6, 0.015));
  CHECK_THAT(std::lerp(impedance(f - 1).real(), impedance(f).real(), share), WithinRel(resistance, 0.06));
  CHECK(results.warnings.empty());
}

// The figures are those of nec2c 1.3 with its extended kernel (EK 0), swept in steps of 5 MHz. A straight dipole had
// 41 segments, or 21 at the largest radius, as in "GW 1 41 0 0 -.25 0 0 .25 .001" and "EX 0 1 21 0 1 0". Other antennas
// had one segment for the gap and the rest about 20 mm long.
TEST_CASE("a half-wave dipole has the resonance and directivity of NEC-2", "[antenna]") {
  const auto [radius, megahertz, resistance, dbi] = GENERATE(
      std::array{1e-5, 292.49, 72.2, 2.12}, std::array{1e-3, 284.52, 71.9, 2.14}, std::array{1e-2, 272.62, 73.9, 2.18});
  CAPTURE(radius);
  Model model = dipole(radius, {0, 0, 1});
  model.far_fields = {{.name = "pattern", .frequencies = {285e6}}};
  const Results results = testing::solve(model);
  check_resonance(results, megahertz, resistance);
  CHECK_THAT(results.far_fields.at(0).patterns.at(0).directivity, WithinRel(std::pow(10, dbi / 10), 0.015));
  const Forecast expected = forecast(model, {Device::cpu(1)});
  CHECK(expected.timestep == results.grid->timestep);
  CHECK((expected.steps <= results.grid->steps && results.grid->steps <= expected.steps_if_ringing));
  CHECK_THAT(static_cast<double>(expected.peak_bytes), WithinRel(static_cast<double>(results.run.peak_bytes), 0.2));
}

TEST_CASE("slanted dipoles, a monopole and a loop resonate where NEC-2 says", "[antenna]") {
  check_resonance(testing::solve(dipole(1e-3, {1, 0, 1})), 286.56, 72.0);
  check_resonance(testing::solve(dipole(1e-4, {1, 1, 1})), 292.01, 70.9);

  Model monopole = antenna({{{0, 0, 0.01}, {0, 0, 0.25}}}, 1e-3, {{0, 0, 0}, {0, 0, 0.01}});
  monopole.domain.walls[2][0].kind = WallKind::pec;
  check_resonance(testing::solve(monopole), 284.37, 35.9);

  std::vector<Vec3> circle;
  const double first = std::asin(0.01 / 0.17);
  for (const double angle : testing::evenly(first, 2 * pi - first, 36))
    circle.push_back({0.17 * std::cos(angle), 0, 0.17 * std::sin(angle)});
  check_resonance(testing::solve(antenna({circle}, 1e-3, {{circle[0][0], 0, -0.01}, {circle[0][0], 0, 0.01}})), 298.49,
                  136.2);
}

TEST_CASE("a dielectric resonator between the plates of a metal box has the frequency of Hakki and Coleman") {
  const double permittivity = 38;
  const double radius = 5 * mm;
  const double height = 4.6 * mm;
  // TE011: the fields inside and outside the rod match at its surface. They have died away at the box's sides.
  Vec2 range{6.6e9, 7.9e9};
  for (int halving = 0; halving < 40; ++halving) {
    const double frequency = (range[0] + range[1]) / 2;
    const double squared = std::pow(2 * pi * frequency / speed_of_light, 2);
    const double u = radius * std::sqrt(permittivity * squared - std::pow(pi / height, 2));
    const double w = radius * std::sqrt(std::pow(pi / height, 2) - squared);
    const double mismatch =
        u * std::cyl_bessel_j(0, u) / std::cyl_bessel_j(1, u) + w * std::cyl_bessel_k(0, w) / std::cyl_bessel_k(1, w);
    range[mismatch > 0 ? 0 : 1] = frequency;
  }
  Model model = line_in({{0, 0, 0}, {15 * mm, 15 * mm, height / 2}}, permittivity);
  model.study = {.kind = StudyKind::resonances, .frequencies = {6e9, 7.5e9}};
  for (auto& walls : model.domain.walls) walls = {Wall{WallKind::pec}, Wall{WallKind::pec}};
  model.domain.walls[2][1].kind = WallKind::pmc;  // An eighth of the box holds this mode alone.
  model.shapes = {{"", "laminate", Cylinder{{0, 0, 0}, {0, 0, height}, radius}}};
  const double found = testing::solve(model).modes->at(0).frequency;
  CHECK_THAT(found, WithinRel(range[0], 0.01));
}

}  // namespace
}  // namespace fieldfare::fdtd
