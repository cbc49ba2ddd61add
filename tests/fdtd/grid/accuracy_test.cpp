// Answers with no grid settings, against closed forms and NEC-2.
#include <cmath>

#include "fdtd/grid/cross_section.hpp"
#include "support/catch.hpp"

namespace fieldfare::fdtd {
namespace {

constexpr double mm = 1e-3;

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
  if (std::getenv("SHOW"))
    std::printf("%+.2f/%+.2f ", 100 * (found.impedance / expected.impedance - 1),
                100 * (found.permittivity / expected.permittivity - 1));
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

TEST_CASE("a microstrip's thickness counts, whether or not it gets a cell", "[.line]") {
  const double width = GENERATE(0.5, 2.0);
  const double thickness = GENERATE(0.01, 0.035, 0.07, 0.15);
  CAPTURE(width, thickness);
  // The closed form itself is good to about 1% here.
  check_line(CrossSection(microstrip(width, 4.4, thickness)).constants(live), hammerstad_jensen(width, 4.4, thickness),
             0.025);
}

TEST_CASE("a rim between given lines acts where it is drawn", "[.line]") {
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

TEST_CASE("a wire over ground has the impedance of its true radius", "[.wire]") {
  const double radius = GENERATE(1e-4, 0.01, 0.1, 0.2, 0.4);
  Model model = line_in(bar({-60, 0}, {60, 60}), 1);
  model.domain.walls[2][0].kind = WallKind::pec;
  model.shapes = {{"", "pec", Cylinder{{0, 0, 2 * mm}, {40 * mm, 0, 2 * mm}, radius * mm}}};
  check_line(CrossSection(model).constants(live), {vacuum_impedance / (2 * pi) * std::acosh(2 / radius), 1}, 0.02);
}

TEST_CASE("a round coaxial line has the impedance of its radii", "[.wire]") {
  const double radius = GENERATE(0.01, 0.05);
  Model model = line_in(bar({-1.2, -1.2}, {1.2, 1.2}), 2.1);
  model.domain.background = "pec";
  model.shapes = {{"", "laminate", Cylinder{{0, 0, 0}, {40 * mm, 0, 0}, mm}},
                  {"", "pec", Cylinder{{0, 0, 0}, {40 * mm, 0, 0}, radius * mm}}};
  check_line(CrossSection(model).constants(
                 [&](double y, double z) { return std::hypot(y, z) < (1 + radius) / 2 * mm ? 1.0 : 0.0; }),
             {vacuum_impedance / (2 * pi * std::sqrt(2.1)) * std::log(1 / radius), 2.1});
}

}  // namespace
}  // namespace fieldfare::fdtd
