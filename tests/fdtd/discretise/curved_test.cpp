#include "fdtd/studies/models.hpp"
#include "fieldfare/base/stopwatch.hpp"
#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "support/meshes.hpp"
#include "support/random_geometry.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace rig;

constexpr double ball = 5.1 * mm;
constexpr double cavity = 9.8 * mm;

/// The lowest TM or TE resonance of a dielectric ball at the centre of a spherical cavity, from the Riccati-Bessel
/// functions of order 1.
double exact_resonance(double permittivity, bool tm) {
  const auto regular = [](double x) {
    return Vec2{std::sin(x) / x - std::cos(x), std::sin(x) + std::cos(x) / x - std::sin(x) / (x * x)};
  };
  const auto singular = [](double x) {
    return Vec2{-std::cos(x) / x - std::sin(x), -std::cos(x) + std::sin(x) / x + std::cos(x) / (x * x)};
  };
  const auto at_wall = [&](double k) {
    const double index = std::sqrt(permittivity);
    const double value = regular(index * k * ball)[0];
    const double slope = regular(index * k * ball)[1] * (tm ? 1 / index : index);
    return (value * singular(k * ball)[1] - slope * singular(k * ball)[0]) * regular(k * cavity)[tm] +
           (slope * regular(k * ball)[0] - value * regular(k * ball)[1]) * singular(k * cavity)[tm];
  };
  double k = 10;
  for (const double step : {1.0, 1e-2, 1e-4}) {
    while (at_wall(k) * at_wall(k + step) > 0) k += step;
  }
  return k * speed_of_light / (2 * pi);
}

/// An eighth of the cavity, between the walls that the mode's symmetry allows.
Model octant(double permittivity, bool tm, int cells) {
  Model model = testing::metal_box(point(10, 10, 10), {cells, cells, cells});
  for (int axis = 0; axis < 3; ++axis)
    model.domain.walls[axis][0].kind = (axis == 2) == tm ? WallKind::pec : WallKind::pmc;
  model.materials["ceramic"] = isotropic(permittivity);
  model.shapes = {
      {"", "pec", box({0, 0, 0}, {10, 10, 10})}, {"", "vacuum", Sphere{{}, cavity}}, {"", "ceramic", Sphere{{}, ball}}};
  return model;
}

Mode mode_near(Model model, double frequency) {
  model.study.frequencies = {0.9 * frequency, 1.1 * frequency};
  return testing::solve(model).modes->at(0);
}

double error_of(const Model& model, double exact) { return std::abs(mode_near(model, exact).frequency / exact - 1); }

TEST_CASE("the resonances of a spherical cavity converge at second order with most of the timestep") {
  const bool tm = GENERATE(false, true);
  const double coarse = error_of(octant(1, tm, 7), exact_resonance(1, tm));
  const double fine = error_of(octant(1, tm, 20), exact_resonance(1, tm));
  CHECK(fine < 1e-3);  // A staircase is off by about 1%.
  CHECK(std::log(coarse / fine) / std::log(20.0 / 7) > 1.6);
  CHECK(discretise(octant(1, tm, 10), 1).scheme.timestep > 0.7 * mm / (std::sqrt(3.0) * speed_of_light));
}

TEST_CASE("the resonances of a dielectric ball converge at close to second order") {
  const bool tm = GENERATE(false, true);
  const double permittivity = GENERATE(4.0, 36.0);
  // The error scatters with the way the surface happens to cut the cells, so the order is fitted to several grids.
  const std::array counts{6, 8, 10, 14, 20, 28};
  double mean = 0;
  for (const int cells : counts) mean += std::log(cells) / counts.size();
  double error = 0;
  double covariance = 0;
  double variance = 0;
  for (const int cells : counts) {
    error = error_of(octant(permittivity, tm, cells), exact_resonance(permittivity, tm));
    covariance += (std::log(cells) - mean) * std::log(error);
    variance += std::pow(std::log(cells) - mean, 2);
  }
  CAPTURE(tm, permittivity);
  CHECK(error < 2e-3);
  CHECK(-covariance / variance > 1.6);
}

TEST_CASE("a dielectric resonator in a metal cavity is right to 1% with no grid settings") {
  const bool tm = GENERATE(false, true);
  Model model = octant(36, tm, 1);
  model.grid.lines = {};
  model.domain.box = box({0, 0, 0}, {10, 10, 10});
  CHECK(error_of(model, exact_resonance(36, tm)) < 0.01);
}

TEST_CASE("a filling reaches up to a curved wall, whatever lies behind that") {
  Model model = octant(1, true, 10);
  model.materials["filling"] = isotropic(4);
  model.shapes = {model.shapes[0], {"", "filling", Sphere{{}, cavity}}};
  CHECK(error_of(model, exact_resonance(1, true) / 2) < 3e-3);
}

/// Alone in a flat metal box, whose sides its fields hardly reach. The lowest mode of the box is at 9.2 GHz.
Model in_flat_box(const Shape& shape) {
  Model model = testing::metal_box(point(23, 23, 3), {1, 1, 1});
  model.grid = {};
  model.domain.box = box({-11.5, -11.5, -1.5}, {11.5, 11.5, 1.5});
  model.materials["resistive"] = {.conductivity = {1e6, 1e6, 1e6}};
  model.shapes = {shape};
  return model;
}

TEST_CASE("a strip resonates alike however it is turned in its plane") {
  const auto [material, thickness] =
      GENERATE(std::pair("resistive", 0.0), std::pair("pec", 0.1), std::pair("pec", 0.6));
  Model model = in_flat_box({"", material, box({-9, -1.5, -thickness / 2}, {9, 1.5, thickness / 2})});
  Model fine = model;
  fine.grid.cells_per_wavelength = 40;
  const Mode upright = mode_near(fine, 7.8e9);
  for (const double angle : {0.35, pi / 4}) {
    model.shapes[0].transform = {{.angle = angle}};
    const Mode turned = mode_near(model, 7.8e9);
    CAPTURE(material, thickness, angle);
    // A staircase is 6% low, and has half the Q. The loss at a rim scatters by a tenth with the way it cuts the cells.
    // The corners of a plate, which are not corrected, raise it by about 1%.
    CHECK_THAT(turned.frequency, WithinRel(upright.frequency, thickness < 0.5 ? 0.01 : 0.015));
    CHECK_THAT(turned.q.value_or(0), WithinRel(upright.q.value_or(0), 0.1));
  }
}

TEST_CASE("a narrow ring resonates where a wave takes one period to go round it") {
  const auto disc = [](double radius) { return Cylinder{point(0, 0, 0), point(0, 0, 0.035), radius * mm}; };
  Model model = in_flat_box({.material = "pec", .geometry = disc(8), .subtract = {"hole"}});
  model.shapes.push_back({"hole", "", disc(6.5)});
  // The curvature raises it by the order of (width / 2 radius)^2, or 1%. A staircase is 10% low.
  const double expected = speed_of_light / (2 * pi * 7.25 * mm);
  CHECK_THAT(mode_near(model, expected).frequency, WithinRel(expected, 0.015));
}

TEST_CASE("a slanted strip that is too narrow for its cells stays joined to a slanted pad") {
  Model model = empty_box({24, 24, 4}, WallKind::pec);
  const auto strip = [](double from, double to, double width) {
    return box({from, -width / 2, 2}, {to, width / 2, 2});
  };
  model.shapes = {{"", "pec", strip(4, 10, 5)}, {"", "pec", strip(10, 24, 1.1)}};
  const double angle = GENERATE(0.5, 0.6, 0.7);
  for (Shape& shape : model.shapes) shape.transform = {{.angle = angle}};
  const Scheme scheme = discretise(model, 1).scheme;
  const auto node_at = [&](double along) {
    return Int3{static_cast<int>(std::lround(along * std::cos(angle))),
                static_cast<int>(std::lround(along * std::sin(angle))), 2};
  };
  std::vector<Int3> reached{node_at(7)};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (int way = 0; way < 4; ++way) {
      Int3 next = reached[i];
      next[way / 2] += way % 2 == 0 ? 1 : -1;
      if (std::ranges::min(next) < 1 || std::ranges::contains(reached, next)) continue;
      if (is_metal(scheme, std::min(next, reached[i]), electric(way / 2))) reached.push_back(next);
    }
  }
  CHECK(std::ranges::max(reached)[0] >= node_at(22)[0]);
}

TEST_CASE("a sheet that is tilted out of the grid's planes resonates and loses as an upright one") {
  Model model = testing::metal_box(point(162, 162, 162), {1, 1, 1});
  model.grid = {};
  model.domain.box = box({-81, -81, -81}, {81, 81, 81});
  model.domain.background = "pec";
  model.shapes = {{"", "vacuum", Sphere{{}, 80 * mm}}, {"", "foil", box({-50, -20, 0}, {50, 20, 0})}};
  model.materials["foil"] = {.conductivity = {5.8e7, 5.8e7, 5.8e7}};
  const auto upright = mode_near(model, 1.03e9);
  model.shapes[1].transform = {{.axis = {1, 0, 0}, .angle = pi / 4}};
  const auto tilted = mode_near(model, 1.03e9);
  // A plain staircase on the cells of the upright sheet is 9% low.
  CHECK_THAT(tilted.frequency, WithinRel(upright.frequency, 0.015));
  // Most of the loss is at the rim, and how the staircase ends there moves it by a tenth.
  CHECK_THAT(*tilted.q, WithinRel(*upright.q, 0.12));
}

TEST_CASE("a tilted sheet or thin shell lets nothing through") {
  const unsigned seed = GENERATE(0U, 1U, 2U, 3U, 23U, 36U);  // 23 tilts the sheet by a hair.
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  Model model = empty_box({12, 12, 12}, WallKind::pec);
  model.grid.lines[1] = uneven_lines(12, random);
  Affine map = rotation({unit(random), unit(random), 0}, unit(random));
  map.offset = point(6, 6, 6);
  const double thickness = GENERATE(0.0, 0.4, 1.1);
  const Sphere inner{point(6, 6, 9), 2.6 * mm};
  const Geometry wall = GENERATE_REF(
      transformed(box({-30, -30, 0}, {30, 30, thickness}), map),
      transformed(box({-30, -30, 0}, {30, 30, thickness}), {rotation({1, 0, 0}, pi / 4).matrix, point(6, 6, 6)}),
      Geometry{Composite{{Sphere{inner.center, inner.radius + (thickness + 0.01) * mm}}, {inner}}});
  model.shapes = {{"", "pec", wall}};
  model.dipoles = {{.at = point(6, 6, 9.5), .direction = {1, 1, 1}}};
  model.monitors = {{.name = "behind", .at = point(6, 6, 2)}, {.name = "before", .at = point(6.5, 6, 9)}};
  const Discretisation result = discretise(model, 1);
  const std::vector<Recording> records = run(result, 150, result.dipoles[0], monocycle(60e9));
  const auto peak = [&](int monitor) {
    double most = 0;
    for (const auto& channel : result.monitors[monitor].channels) {
      for (const double value : records[channel.probe].samples) most = std::max(most, std::abs(value));
    }
    return most;
  };
  CAPTURE(seed, thickness);
  CHECK(peak(0) == 0);
  CHECK(peak(1) > 0);
}

TEST_CASE("any jumble of curved bodies is stable, and does not depend on the threads") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  Model model = empty_box({10, 10, 10}, WallKind::pmc);
  model.grid.lines[0] = uneven_lines(10, random);
  model.materials["ferrite"] = isotropic(9, 3);
  model.shapes = {{"", "ferrite", testing::random_composite(random, 10 * mm)},
                  {"", "pec", Sphere{point(6, 6, 6), 3.3 * mm}},
                  {"", "vacuum", transformed(testing::random_geometry(random, 5 * mm), {.offset = point(4, 4, 4)})}};
  model.dipoles = {{.at = point(1, 1, 1), .direction = {1, 1, 1}}};
  model.monitors = {{.name = "far", .at = point(9, 1, 1)}};
  const Discretisation result = discretise(model, 1);
  CHECK(discretise(model, 3).scheme.media.media == result.scheme.media.media);
  const std::vector<double> field = run(result, 3000, result.dipoles[0], monocycle(100e9))[0].samples;
  const auto size = [](double value) { return std::abs(value); };
  const auto peak = [&](std::size_t from) {
    return size(std::ranges::max(std::span(field).subspan(from, 1000), {}, size));
  };
  CHECK(peak(2000) < 3 * peak(0));
}

TEST_CASE("a wire that is drawn up to a ball is joined to it") {
  Model model = empty_box({12, 12, 12}, WallKind::pec);
  model.shapes = {{"", "pec", Sphere{point(6, 6, 4), 2.6 * mm}},
                  {"", "pec", Wire{{point(6, 6, 6.6), point(6, 6, 11)}, 0.05 * mm}}};
  const Scheme scheme = discretise(model, 1).scheme;
  for (int k = 2; k < 11; ++k) CHECK(is_metal(scheme, {6, 6, k}, electric(2)));
}

TEST_CASE("polygons of 500 vertices and many triangles are put on a grid in a moment") {
  Model model = empty_box({200, 200, 40}, WallKind::pec);
  Polygon star{2, 2 * mm, 0};
  for (int corner = 0; corner < 500; ++corner) {
    const double radius = (7 + std::cos(corner * pi / 50)) * mm;
    star.points.push_back(
        {10 * mm + radius * std::cos(corner * pi / 250), 10 * mm + radius * std::sin(corner * pi / 250)});
  }
  Mesh mesh;
  testing::add_ball(mesh, point(100, 100, 22), 15 * mm, 150);
  model.materials["glass"] = isotropic(4);
  model.shapes = {{"", "pec", star}, {"", "glass", testing::polyhedron(std::move(mesh))}};
  model.shapes[0].repeat = {{10, point(20, 0, 0)}, {10, point(0, 20, 0)}};
  const Stopwatch stopwatch;
  const Discretisation result = discretise(model, 1);
  // Asking each side and triangle about each edge would take hours. The limit leaves room for a busy machine.
  CHECK(stopwatch.seconds() < 20);
  CHECK(is_metal(result.scheme, {190, 190, 2}, electric(0)));
  CHECK(medium_at(result.scheme, {100, 100, 22})[0].gain == 0.25);
  CHECK(result.scheme.media.media.size() < 20000);
}

}  // namespace
}  // namespace fieldfare::fdtd
