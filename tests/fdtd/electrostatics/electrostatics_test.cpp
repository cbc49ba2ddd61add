#include "fieldfare/fdtd/electrostatics/electrostatics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "fieldfare/base/constants.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/messages.hpp"

namespace fieldfare::fdtd {
namespace {

using Catch::Matchers::WithinRel;
using testing::says;

/// Lengths are in metres, and capacitances below in units of the vacuum's permittivity times a metre.
struct Drawing {
  Model model{.study = {.kind = StudyKind::electrostatics, .method = Method::grid, .tolerance = 0.04}};

  Drawing& metal(const std::string& name, const Geometry& geometry) {
    model.shapes.push_back({name, "pec", geometry});
    return *this;
  }
  Drawing& dielectric(const std::string& name, const Geometry& geometry, const Vec3& permittivity) {
    model.materials[name].permittivity = permittivity;
    model.shapes.push_back({name, name, geometry});
    return *this;
  }
  Drawing& boundary(const std::string& on, BoundaryKind kind = BoundaryKind::terminal) {
    model.boundaries.push_back({.name = on, .kind = kind, .on = {{on}}});
    return *this;
  }
  Drawing& walls(WallKind kind, std::optional<Box> box = {}) {
    for (auto& pair : model.domain.walls) pair = {Wall{kind}, Wall{kind}};
    model.domain.box = box;
    return *this;
  }
  [[nodiscard]] Results solve(Device device = Device::cpu()) const { return solve_electrostatics(model, {device}); }
};

double capacitance(const Results& results, int i = 0, int j = 0) {
  return results.capacitance.value().matrix[i][j] / vacuum_permittivity;
}

/// The estimate has a factor of safety of two, so the error is within half of the tolerance.
void check_against(const Results& results, double exact) {
  const double error = std::abs(capacitance(results) / exact - 1);
  CAPTURE(capacitance(results), exact, results.grid.value().cells, results.grid.value().iterations);
  CHECK(error < 0.02);
  CHECK(error < results.run.error_estimate.value());
  CHECK(results.warnings.empty());
}

TEST_CASE("a sphere in a grounded cube has the capacitance of its images", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const double radius = 0.2, madelung = 1.747564594633;  // The images form a crystal of rock salt.
  const Results results = Drawing()
                              .walls(WallKind::pec, Box{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}})
                              .metal("ball", Sphere{{}, radius})
                              .boundary("ball")
                              .solve(device);
  check_against(results, 4 * pi * radius / (1 - madelung * radius));  // The next term is of order radius^9.
}

TEST_CASE("bodies in free space have their published capacitances") {
  SECTION("sphere") { check_against(Drawing().metal("a", Sphere{{5, 0, 0}, 1}).boundary("a").solve(), 4 * pi); }
  SECTION("cube") { check_against(Drawing().metal("a", Box{{}, {1, 1, 1}}).boundary("a").solve(), 4 * pi * 0.6606781); }
  SECTION("square plate") {
    check_against(Drawing().metal("a", Box{{}, {1, 0, 1}}).boundary("a").solve(), 4 * pi * 0.3667874);
  }
  SECTION("coated sphere") {
    Drawing coated;
    coated.dielectric("coat", Sphere{{}, 1}, {4, 4, 4}).metal("a", Sphere{{}, 0.5}).boundary("a");
    check_against(coated.solve(), 4 * pi / (1 + (1 / 0.5 - 1) / 4));
  }
}

TEST_CASE("a sphere over a ground plane matches its series of images") {
  const double height = 1.5, alpha = std::acosh(height);
  double series = 0;
  for (int n = 1; n < 50; ++n) series += std::sinh(alpha) / std::sinh(n * alpha);
  Drawing drawing;
  drawing.metal("a", Sphere{{0, 0, height}, 1}).boundary("a").boundary("domain.zmin", BoundaryKind::ground);
  drawing.model.domain.box = Box{{-4, -4, 0}, {4, 4, 5}};
  check_against(drawing.solve(), 4 * pi * series);
}

TEST_CASE("layers between plates are exact, however thin and wherever they lie", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const int axis = GENERATE(0, 1, 2);
  std::mt19937 random(axis);
  std::uniform_real_distribution<double> any(0, 1);
  const auto slab = [&](double from, double to) {
    Box box{{}, {1, 1, 1}};
    box.from[axis] = from;
    box.to[axis] = to;
    return box;
  };
  Drawing drawing;
  drawing.walls(WallKind::pmc, slab(0, 1));
  std::vector<double> elastances;
  double top = 0.1;
  for (int layer = 0; layer < 4; ++layer) {
    const Vec3 permittivity{1 + 9 * any(random), 1 + 9 * any(random), 1 + 9 * any(random)};
    const double thickness = layer == 2 ? 1e-4 : 0.1 + 0.1 * any(random);
    drawing.dielectric("layer" + std::to_string(layer), slab(top, top + thickness), permittivity);
    elastances.push_back(thickness / permittivity[axis]);
    top += thickness;
  }
  drawing.metal("lid", slab(top, top)).boundary("lid").boundary(std::string("layer0.") + "xyz"[axis] + "min");
  drawing.model.study.solver_tolerance = 1e-10;
  const Results results = drawing.solve(device);

  const double exact = 1 / std::reduce(elastances.begin(), elastances.end());
  const double slack = 1e-3;  // A centre is kept a thousandth of a cell from metal.
  CHECK_THAT(capacitance(results), WithinRel(exact, slack));
  CHECK_THAT(capacitance(results, 0, 1), WithinRel(-exact, slack));
  for (int layer = 0; layer < 4; ++layer) {
    CHECK_THAT(results.energies[layer + 1].energy[0] / vacuum_permittivity,
               WithinRel(exact * exact * elastances[layer] / 2, 2 * slack));
  }
}

TEST_CASE("a coaxial line that is drawn from the outside in has the logarithmic field") {
  const auto rod = [](double radius) { return Cylinder{{}, {0, 0, 0.2}, radius}; };
  Drawing coax;
  coax.walls(WallKind::pmc).metal("shield", Box{{-1.1, -1.1, 0}, {1.1, 1.1, 0.2}});
  coax.dielectric("filling", rod(1), {2, 2, 2}).metal("core", rod(0.3));
  coax.boundary("core").boundary("shield", BoundaryKind::ground);
  coax.model.monitors = {{"probe", {0, 0.6, 0.1}}};
  coax.model.field_monitors = {{"all"}};
  coax.model.grid.max_cell = 0.04;
  const Results results = coax.solve();

  const double logarithm = std::log(1 / 0.3);
  check_against(results, 2 * pi * 2 * 0.2 / logarithm);
  // Second order, at 15 cells from the axis.
  CHECK_THAT(results.points.at(0).potential.at(0), WithinRel(std::log(1 / 0.6) / logarithm, 0.01));
  CHECK_THAT(results.points.at(0).electric_field.at(0)[1], WithinRel(1 / (0.6 * logarithm), 0.01));
  const std::vector<float>& potential = results.grid_fields.value().at_nodes.at(0).values;
  CHECK(std::ranges::min(potential) == 0);
  CHECK(std::ranges::max(potential) == 1);
}

TEST_CASE("metal takes the potential of what it touches") {
  Drawing drawing;
  drawing.metal("left", Box{{}, {0.4, 1, 0}}).boundary("left");
  SECTION("a plate in two parts") {
    check_against(drawing.metal("right", Box{{0.4, 0, 0}, {1, 1, 0}}).solve(), 4 * pi * 0.3667874);
  }
  SECTION("a floating part is named") {
    drawing.metal("right", Box{{0.41, 0, 0}, {1, 1, 0}});
    CHECK_THROWS_WITH(drawing.solve(), says("\"right\"") && says("floating"));
  }
  SECTION("a short circuit is named") {
    drawing.metal("bridge", Box{{0.2, 0, 0}, {0.2, 1, 1}}).metal("lid", Box{{0, 0, 1}, {1, 1, 1}}).boundary("lid");
    CHECK_THROWS_WITH(drawing.solve(), says("shorted"));
  }
}

TEST_CASE("what a grid cannot solve is refused") {
  Drawing drawing;
  SECTION("a hair") {
    drawing.metal("hair", Wire{{{}, {1, 1, 1}}, 1e-4}).boundary("hair");
    CHECK_THROWS_WITH(drawing.solve(), says("\"hair\" is") && says("\"fem\""));
  }
  SECTION("a terminal that is painted over") {
    drawing.metal("a", Sphere{{}, 0.5}).dielectric("b", Sphere{{}, 1}, {2, 2, 2}).boundary("a");
    CHECK_THROWS_WITH(drawing.solve(), says("later shapes"));
  }
  SECTION("no return for the field") {
    drawing.walls(WallKind::pmc, Box{{}, {1, 1, 1}}).metal("a", Sphere{{}, 0.5}).boundary("a");
    CHECK_THROWS_WITH(drawing.solve(), says("nothing for its field"));
  }
  SECTION("too little memory") {
    drawing.metal("a", Sphere{{}, 1}).boundary("a");
    CHECK_THROWS_AS(solve_electrostatics(drawing.model, {.device_memory = 1000}), MemoryError);
  }
}

TEST_CASE("open walls that are too near are reported") {
  Drawing drawing;
  drawing.metal("a", Sphere{{-1.5, 0, 0}, 1}).metal("b", Sphere{{1.5, 0, 0}, 1}).boundary("a").boundary("b");
  drawing.model.domain.padding = 0.5;
  CHECK(std::ranges::contains(drawing.solve().warnings, "near-walls", &Warning::code));
}

}  // namespace
}  // namespace fieldfare::fdtd
