#include <algorithm>
#include <random>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/fdtd/forecast.hpp"
#include "fieldfare/fdtd/grid/grading.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "support/messages.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using rig::mm;
using Lines = std::vector<double>;

Box box_in_mm(Vec3 from, Vec3 to) {
  return {{from[0] * mm, from[1] * mm, from[2] * mm}, {to[0] * mm, to[1] * mm, to[2] * mm}};
}

Model patch() {
  Model model;
  model.study.frequencies = {1.5e9, 3.5e9};
  model.materials["laminate"].permittivity = {4, 4, 4};
  model.shapes = {{"substrate", "laminate", box_in_mm({-30, -30, 0}, {30, 30, 1.5})},
                  {"ground", "pec", box_in_mm({-30, -30, 0}, {30, 30, 0})},
                  {"patch", "pec", box_in_mm({-16, -20, 1.5}, {16, 20, 1.5})}};
  model.ports = {{"feed", box_in_mm({-6, 0, 0}, {-6, 0, 1.5})}};
  return model;
}

Lines lines_of(const Model& model, int axis) { return resolve(model, {}).grid.lines[axis]; }

bool has_line(const Lines& lines, double at) {
  return std::ranges::any_of(lines, [&](double line) { return std::abs(line - at) < 1e-12; });
}

/// The cells whose middles lie in a stretch.
Lines cells(const Lines& lines, double from = -1e9, double to = 1e9) {
  Lines found;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const double middle = (lines[i] + lines[i - 1]) / 2;
    if (middle > from && middle < to) found.push_back(lines[i] - lines[i - 1]);
  }
  return found;
}

double largest_ratio(const Lines& sizes) {
  double ratio = 1;
  for (std::size_t i = 1; i < sizes.size(); ++i)
    ratio = std::max({ratio, sizes[i] / sizes[i - 1], sizes[i - 1] / sizes[i]});
  return ratio;
}

TEST_CASE("an axis meets random demands with smooth grading") {
  std::mt19937 random(GENERATE(range(0U, 200U)));
  std::uniform_real_distribution<double> uniform(0, 1);
  const Grading grading{.growth = 1.1 + uniform(random), .merge_distance = 1e-3, .smallest = 1e-6};
  AxisDemands demands{0, 1, 0.02 + 0.2 * uniform(random)};
  for (int i = 0; i < 4; ++i) {
    const double from = 0.8 * uniform(random);
    demands.zones.push_back({from, from + 0.01 + 0.1 * uniform(random), 0.003 + 0.03 * uniform(random)});
    demands.marks.push_back({demands.zones.back().from, Reason::required});
    demands.marks.push_back({demands.zones.back().to, Reason::required});
    demands.marks.push_back({uniform(random), Reason::metal_edge, 0.003 + 0.03 * uniform(random)});
  }
  const AxisPlan plan(demands, grading);
  const Lines lines = plan.lines();

  CHECK(plan.cell_count() == static_cast<double>(lines.size() - 1));
  CHECK((lines.front() == 0 && lines.back() == 1));
  CHECK(std::ranges::min(cells(lines)) > 0);
  CHECK(std::ranges::max(cells(lines)) <= demands.cell * (1 + 1e-6));
  CHECK(largest_ratio(cells(lines)) <= grading.growth * (1 + 1e-6));
  for (const Zone& zone : demands.zones) {
    CHECK((has_line(lines, zone.from) && has_line(lines, zone.to)));
    CHECK(std::ranges::max(cells(lines, zone.from + 1e-3, zone.to - 1e-3)) <= zone.cell * (1 + 1e-6));
  }
}

TEST_CASE("the grid of a patch follows its layers, its port, its edges and the wavelength") {
  const Model resolved = resolve(patch(), {});
  const auto& [x, y, z] = resolved.grid.lines;
  CHECK((has_line(z, 0) && has_line(z, 1.5 * mm) && has_line(x, -6 * mm) && has_line(y, 0)));
  CHECK(cells(z, 0, 1.5 * mm).size() >= 3);
  CHECK(std::ranges::max(cells(x, -30 * mm, 30 * mm)) <= speed_of_light / 3.5e9 / 2 / 20 * (1 + 1e-9));
  CHECK(has_line(x, 16 * mm));
  CHECK_THAT(x.back(), WithinRel(30 * mm + speed_of_light / 3.5e9 / 4, 1e-9));
  CHECK(resolve(resolved, {}).grid.lines == resolved.grid.lines);
}

TEST_CASE("there is no padding at a metal or magnetic wall") {
  Model model = patch();
  model.domain.walls[2][0].kind = GENERATE(WallKind::pec, WallKind::pmc);
  model.domain.padding = 10 * mm;
  CHECK(lines_of(model, 2).front() == 0);
  CHECK_THAT(lines_of(model, 2).back(), WithinRel(11.5 * mm, 1e-12));
}

TEST_CASE("near lines and foils make no tiny cell, but a narrow gap stays open") {
  Model model = patch();
  model.shapes.push_back({"cover", "laminate", box_in_mm({-30.001, -30, 1.5}, {30, 30, 3})});
  model.shapes.push_back({"trace", "pec", box_in_mm({20, -20, 1.5}, {24, 20, 1.535})});
  for (const int axis : {0, 2}) CHECK(std::ranges::min(cells(lines_of(model, axis))) > 0.2 * mm);

  model.shapes.push_back({"coupled", "pec", box_in_mm({16.05, -20, 1.5}, {18, 20, 1.5})});
  CHECK(cells(lines_of(model, 0), 16 * mm, 16.05 * mm).size() >= 3);
  model.grid.min_cell = 0.1 * mm;
  CHECK(resolve(model, {}).warnings.at(0).code == "detail-lost");
}

TEST_CASE("a hole drawn taller than its sheet makes no false gap") {
  Model model = patch();
  model.shapes.push_back({"slot", "laminate", box_in_mm({20, -5, -0.01}, {25, 5, 1})});
  CHECK(cells(lines_of(model, 0), 20 * mm, 25 * mm).size() >= 3);
  CHECK(std::ranges::min(cells(lines_of(model, 2))) > 0.1 * mm);
}

TEST_CASE("conductors that are nearly level all stay on the grid") {
  std::mt19937 random(GENERATE(range(0U, 30U)));
  std::uniform_real_distribution<double> offset(-0.3, 0.3);
  Model model = patch();
  for (const double y : {-15, 0, 15}) {
    const double z = 1.5 + offset(random);
    const double thickness = y > 0 ? 0.017 : 0;
    model.shapes.push_back({"pad", "pec", box_in_mm({21, y - 4, z}, {29, y + 4, z + thickness})});
  }
  const Model resolved = resolve(model, {});
  CHECK_NOTHROW(discretise(resolved, 1));
  CHECK(std::ranges::min(cells(resolved.grid.lines[2])) > 0.01 * mm);
}

TEST_CASE("a thin wire gets a line, and no cells across it") {
  Model model = patch();
  model.shapes.push_back({"pin", "pec", Cylinder{{5 * mm, 5 * mm, 0}, {5 * mm, 5 * mm, 1.5 * mm}, 0.15 * mm}});
  CHECK(has_line(lines_of(model, 1), 5 * mm));
  CHECK(std::ranges::min(cells(lines_of(model, 1))) > 0.3 * mm);
}

TEST_CASE("nearly aligned corners make no tiny timestep, and the forecast names what limits it") {
  Model model = patch();
  const double before = forecast(model, {}).timestep;
  const double miss = GENERATE(1e-7, 1e-3, 0.1, 0.3);  // The last just keeps its own lines, on two axes.
  model.shapes.push_back({"pad", "pec", box_in_mm({-16 + miss, 24, 1.5}, {16 - miss, 30 - miss, 1.5})});
  CHECK(forecast(model, {}).timestep > before / 2.5);

  model.shapes.push_back({"sliver", "pec", box_in_mm({22, -5, 1.5}, {22.06, 5, 1.5})});
  const Forecast found = forecast(model, {});
  CHECK_THAT(found.timestep_limit, testing::says("along x") && testing::says("\"sliver\""));
  CHECK_THAT(found.limiting_cell.from[0], WithinAbs(22 * mm, 0.1 * mm));
}

TEST_CASE("a port smaller than a cell gets a cell of its own, or is refused by name on given lines") {
  Model model = patch();
  model.shapes.push_back({"pin", "pec", box_in_mm({-6, 0, 0.02}, {-6, 0, 1.5})});
  model.ports[0].box = box_in_mm({-6, 0, 0}, {-6, 0, 0.02});
  CHECK(has_line(forecast(model, {}).resolved.grid.lines[2], 0.02 * mm));
  model.grid.lines = resolve(patch(), {}).grid.lines;
  CHECK_THAT(testing::refusal([&] { forecast(model, {}); }),
             testing::says("\"feed\"") && testing::says("shorter than a cell"));
}

TEST_CASE("a port that just misses a sheet is not joined to it") {
  Model model = patch();
  model.ports[0].box = GENERATE(box_in_mm({-6, 0, 0}, {-6, 0, 1.45}), box_in_mm({-6, 0, 0.01}, {-6, 0, 1.5}),
                                box_in_mm({16.05, 0, 0}, {16.05, 0, 1.5}));
  CHECK_THAT(testing::refusal([&] { forecast(model, {}); }), testing::says("touches no conductor"));
}

TEST_CASE("a slanted gap keeps cells across it") {
  const double gap = 0.3 * mm;
  const double shift = gap * std::sqrt(2.0);
  const auto triangle = [](Vec2 a, Vec2 b, Vec2 c) { return Polygon{2, 0, 0, {a, b, c}}; };
  const auto rod = [&](double x) { return Cylinder{{x, x, -3 * mm}, {x, x, 3 * mm}, 5 * mm}; };
  const auto wire = [&](double x) { return Wire{{{x - 5 * mm, -5 * mm, 0}, {x + 5 * mm, 5 * mm, 0}}, 1e-6}; };
  using Pair = std::array<Geometry, 2>;
  const Pair pair = GENERATE_COPY(
      Pair{triangle({-9 * mm, -9 * mm}, {9 * mm, 9 * mm}, {-9 * mm, 9 * mm}),
           triangle({shift - 9 * mm, -9 * mm}, {shift + 9 * mm, 9 * mm}, {9 * mm, -9 * mm})},
      Pair{rod(-5 * mm / std::sqrt(2.0)), rod((5 * mm + gap) / std::sqrt(2.0))}, Pair{wire(0), wire(shift)});
  Model model;
  model.study.frequencies = {1e9};
  model.shapes = {{"", "pec", pair[0]}, {"", "pec", pair[1]}};
  for (const int axis : {0, 1}) {
    const Lines lines = lines_of(model, axis);
    const auto above = std::ranges::upper_bound(lines, gap / 4);
    CHECK(above[0] - above[-1] < gap / 2.5);
  }
}

TEST_CASE("bodies that touch at a tangent, and the short sides of a curve, make no gap") {
  Model model;
  model.study.frequencies = {1e9};
  Polygon disc;
  Wire loop{.radius = 1e-5};
  for (int i = 0; i <= 500; ++i) {
    disc.points.push_back({10 * mm * std::cos(i * pi / 250), 10 * mm * std::sin(i * pi / 250)});
    loop.points.push_back({disc.points.back()[0], disc.points.back()[1], 10 * mm});
  }
  model.shapes = {{"", "pec", disc}, {"", "pec", loop}, {"", "pec", box_in_mm({10, -10, 0}, {20, 10, 0})}};
  CHECK(std::ranges::min(cells(lines_of(model, 0))) > 0.4 * mm);
}

TEST_CASE("cells follow max_size, a resonance in the band, and the skin of a conductor that is solved within") {
  Model model = patch();
  model.shapes[2].max_size = 0.4 * mm;
  CHECK(std::ranges::max(cells(lines_of(model, 1), -20 * mm, 20 * mm)) <= 0.4001 * mm);

  model = patch();
  model.materials["laminate"].lorentz = {{{3e9, 3e9, 3e9}, {2e9, 2e9, 2e9}, {2e8, 2e8, 2e8}}};
  const double index = std::sqrt(std::abs(permittivity(model.materials["laminate"], 0, 1.9e9)));
  CHECK(std::ranges::max(cells(lines_of(model, 0), -30 * mm, 30 * mm)) <= 1.05 * speed_of_light / (1.9e9 * index * 20));

  model = patch();
  model.materials["laminate"] = {.conductivity = {1e3, 1e3, 1e3}, .conductor_model = ConductorModel::volume};
  const Lines x = lines_of(model, 0);
  CHECK(cells(x, -30 * mm, 30 * mm).front() < skin_depth(model.materials["laminate"], 3.5e9) / 3);
  CHECK(x.size() < 120);
}

TEST_CASE("a wave port lies on an absorbing face of the domain") {
  Model model;
  model.study.frequencies = {8e9, 12e9};
  for (auto& walls : model.domain.walls) walls = {Wall{WallKind::pec}, Wall{WallKind::pec}};
  model.domain.padding = GENERATE(0.0, 5 * mm);
  for (const double z : {0, 30})
    model.ports.push_back({.name = "port",
                           .box = box_in_mm({0, 0, z}, {22.86, 10.16, z}),
                           .kind = PortKind::wave,
                           .direction_given = false});
  const Model resolved = resolve(model, {});
  CHECK((resolved.grid.lines[2].front() == 0 && resolved.grid.lines[2].back() == 30 * mm));
  CHECK(resolved.domain.walls[2][1].kind == WallKind::open);
  CHECK(has_line(resolved.grid.lines[0], 22.86 * mm));
}

TEST_CASE("the user's limits and lines are kept") {
  Model model = patch();
  model.grid = {.max_cell = 1.5 * mm, .min_cell = 0.7 * mm};
  model.grid.include[0] = {3.21 * mm};
  model.grid.lines[1] = {-40 * mm, 0, 40 * mm};
  for (const int axis : {0, 2}) {
    CHECK(std::ranges::max(cells(lines_of(model, axis))) <= 1.5 * mm * (1 + 1e-9));
    CHECK(std::ranges::min(cells(lines_of(model, axis))) >= 0.7 * mm * (1 - 1e-9));
  }
  CHECK(has_line(lines_of(model, 0), 3.21 * mm));
  CHECK(lines_of(model, 1) == model.grid.lines[1]);
}

TEST_CASE("thousands of shapes share lines") {
  Model model = patch();
  std::mt19937 random(5);
  std::uniform_real_distribution<double> error(0, 1e-4);
  for (int i = 0; i < 4900; ++i) {
    const double x = -28 + 0.8 * (i % 70) + error(random);
    const double y = -28 + 0.8 * std::floor(i / 70.0) + error(random);
    model.shapes.push_back({"", "pec", box_in_mm({x, y, 3}, {x + 0.4, y + 0.4, 3})});
  }
  const Lines x = lines_of(model, 0);
  CHECK(x.size() < 800);
  CHECK(std::ranges::min(cells(x)) > 0.04 * mm);
}

TEST_CASE("a grid that cannot fit, or a flat domain, is refused before it is built") {
  Model model = patch();
  model.grid.max_cell = GENERATE(1e-6, 1e-9, 1e-30);
  CHECK_THAT(testing::refusal([&] { resolve(model, {}); }), testing::says("memory"));

  model = patch();
  model.shapes.resize(1);
  model.shapes[0].geometry = box_in_mm({0, 0, 0}, {1, 1, 0});
  model.ports.clear();
  model.domain.walls[2] = {Wall{WallKind::pec}, Wall{WallKind::pec}};
  CHECK_THAT(testing::refusal([&] { resolve(model, {}); }), testing::says("no extent along z"));
}

}  // namespace
}  // namespace fieldfare::fdtd
