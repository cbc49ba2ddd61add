#include "fieldfare/model/constitutive.hpp"
#include "models.hpp"
#include "support/messages.hpp"

namespace fieldfare::testing {
namespace {

constexpr double mm = 1e-3;

Vec3 all(double value) { return {value, value, value}; }

const Material copper{.conductivity = all(5.8e7)};

double surface_resistance(double frequency) { return 1 / (copper.conductivity[0] * skin_depth(copper, frequency)); }

/// Across both ends of the domain, along x.
void add_wave_ports(Model& model, double impedance = default_impedance) {
  for (const int side : {0, 1}) {
    Box face = *model.domain.box;
    face.from[0] = face.to[0] = side == 0 ? face.from[0] : face.to[0];
    model.ports.push_back({.name = side == 0 ? "in" : "out",
                           .box = face,
                           .direction = {0, 1 - 2 * side},
                           .impedance = impedance,
                           .excite = side == 0,
                           .kind = PortKind::wave});
  }
}

/// A slab across a line that is matched to vacuum, on a grid of the engine's own choice.
Model slab_in_line(const Material& material, double thickness) {
  const double side = 2 * mm;
  const double length = thickness + 20 * mm;
  Model model = plate_line(length, 1);
  model.grid.lines = {};
  model.domain.walls[0].fill({WallKind::open});
  model.domain.box = Box{{}, {length, side, side}};
  model.ports.clear();
  add_wave_ports(model, vacuum_impedance);
  model.study.frequencies = evenly(1e9, 10e9, 18);
  model.materials["slab"] = material;
  model.shapes = {{"slab", "slab", Box{{10 * mm, 0, 0}, {10 * mm + thickness, side, side}}}};
  return model;
}

/// The sizes of the reflected and the transmitted wave.
Vec2 slab_waves(const Material& material, double thickness, double frequency) {
  const Complex root_of_permittivity = std::sqrt(permittivity(material, 2, frequency));
  const Complex root_of_permeability = std::sqrt(permeability(material, 1, frequency));
  const Complex impedance = root_of_permeability / root_of_permittivity;
  const Complex phase = 2 * pi * frequency / speed_of_light * thickness * root_of_permittivity * root_of_permeability;
  const Complex sine = Complex(0, 0.5) * std::sin(phase);
  const Complex through = 1.0 / (std::cos(phase) + sine * (impedance + 1.0 / impedance));
  return {std::abs(through * sine * (impedance - 1.0 / impedance)), std::abs(through)};
}

Complex s_parameter(const Results& results, std::size_t frequency, int to) {
  return results.s_parameters->values[4 * frequency + 2UZ * to];
}

TEST_CASE("Debye, Lorentz, Drude and magnetic slabs are within 1% of theory with no grid settings") {
  const auto [name, material] = GENERATE(table<std::string, Material>(
      {{"Debye", {.permittivity = all(3), .debye = {{all(12), all(4e-11)}, {all(2), all(8e-12)}}}},
       {"Lorentz", {.permittivity = all(2), .lorentz = {{all(6e9), all(5e9), all(1e9)}}}},
       {"Drude", {.lorentz = {{all(6e9), all(0), all(0.5e9)}}}},
       {"magnetic", {.permittivity = all(2), .magnetic_lorentz = {{all(4e9), all(6e9), all(1.5e9)}}}},
       {"laminate", {.permittivity = all(4.3), .loss_tangent = 0.05, .reference_frequency = 1e9}}}));
  const Model model = slab_in_line(material, 8 * mm);
  const Results results = solve(model);
  CHECK(results.run.converged);
  double worst = 0;
  for (std::size_t i = 0; i < model.study.frequencies.size(); ++i) {
    const Vec2 exact = slab_waves(material, 8 * mm, model.study.frequencies[i]);
    for (const int to : {0, 1}) worst = std::max(worst, std::abs(std::abs(s_parameter(results, i, to)) - exact[to]));
  }
  CAPTURE(name);
  CHECK(worst < 0.01);
}

TEST_CASE("a loss tangent holds across a band that starts at 0 Hz") {
  const double length = 60 * mm;
  Model model = plate_line(length, 120);
  model.study.frequencies = evenly(0, 10e9, 10);
  model.domain.background = "foam";
  model.materials["foam"].loss_tangent = 0.01;
  const Results results = solve(model);
  for (std::size_t i = 1; i < model.study.frequencies.size(); ++i) {
    const double nepers = pi * model.study.frequencies[i] * length / speed_of_light * 0.01;
    // The fit and the stop each have the tolerance of the study.
    CHECK_THAT(std::abs(s_parameter(results, i, 1)), WithinAbs(std::exp(-nepers), 2e-3));
  }
}

TEST_CASE("the slow tail of a loss tangent is waited for, so a line is right far down its band") {
  const double length = 100 * mm;
  Model model = plate_line(length, 100);
  model.study.frequencies = {10e6, 5e9};
  model.domain.background = "foam";
  model.materials["foam"].loss_tangent = 0.02;
  const double nepers = pi * 10e6 * length / speed_of_light * 0.02;
  CHECK_THAT(std::abs(s_parameter(solve(model), 0, 1)), WithinAbs(std::exp(-nepers), model.study.tolerance));
}

/// In nepers a metre, from the power that a two-port loses.
double attenuation(const Results& results, std::size_t frequency, double length) {
  return -std::log(std::norm(s_parameter(results, frequency, 0)) + std::norm(s_parameter(results, frequency, 1))) /
         (2 * length);
}

TEST_CASE("WR-90 of copper has its attenuation within 5% with no grid settings") {
  const double a = 22.86 * mm, b = 10.16 * mm, length = 100 * mm;
  const Box bore{{}, {length, a, b}};
  Model model;
  model.study.frequencies = evenly(8.2e9, 12.4e9, 6);
  model.materials["copper"] = copper;
  model.domain.box = bore;
  const bool solid = GENERATE(false, true);
  for (const int axis : {1, 2})
    model.domain.walls[axis].fill({.kind = solid ? WallKind::pec : WallKind::metal, .material = "copper"});
  add_wave_ports(model);
  if (solid) {
    model.domain.box = Box{{0, -1.27 * mm, -1.27 * mm}, {length, a + 1.27 * mm, b + 1.27 * mm}};
    model.shapes = {{"", "copper", *model.domain.box}, {"", "vacuum", bore}};
  }
  const Results results = solve(model);
  for (std::size_t i = 0; i < model.study.frequencies.size(); ++i) {
    const double frequency = model.study.frequencies[i];
    const double ratio = std::pow(speed_of_light / (2 * a * frequency), 2);
    const double exact =
        surface_resistance(frequency) * (1 + 2 * b / a * ratio) / (vacuum_impedance * b * std::sqrt(1 - ratio));
    CAPTURE(solid, frequency);
    CHECK_THAT(attenuation(results, i, length), WithinRel(exact, 0.05));
  }
}

/// Of a microstrip in air, by Hammerstad and Jensen.
double microstrip_impedance(double width, double height, double thickness) {
  const double t = thickness / height;
  const double u =
      width / height +
      t / pi * std::log1p(4 * std::numbers::e / t * std::pow(std::tanh(std::sqrt(6.517 * width / height)), 2));
  const double shape = 6 + (2 * pi - 6) * std::exp(-std::pow(30.666 / u, 0.7528));
  return vacuum_impedance / (2 * pi) * std::log(shape / u + std::hypot(1, 2 / u));
}

TEST_CASE("a microstrip has the conductor loss of Wheeler's rule") {
  const double width = mm, height = mm, thickness = 35e-6, length = 20 * mm;
  Model model;
  model.study.frequencies = evenly(1e9, 5e9, 2);
  model.materials["copper"] = copper;
  model.domain.box = Box{{}, {length, 12 * mm, 12 * mm}};  // One half.
  model.domain.walls[1] = {Wall{WallKind::pmc}, Wall{WallKind::pec}};
  model.domain.walls[2] = {Wall{.kind = WallKind::metal, .material = "copper"}, Wall{WallKind::pec}};
  model.shapes = {{"strip", "copper", Box{{0, -width / 2, height}, {length, width / 2, height + thickness}}}};
  const double impedance = microstrip_impedance(width, height, thickness);
  const double recess = 1e-9;
  const double slope =
      (microstrip_impedance(width - 2 * recess, height + 2 * recess, thickness - 2 * recess) - impedance) / recess;
  add_wave_ports(model, 2 * impedance);
  const Results results = solve(model);
  for (std::size_t i = 0; i < model.study.frequencies.size(); ++i) {
    const double exact = surface_resistance(model.study.frequencies[i]) * slope / (2 * vacuum_impedance * impedance);
    CHECK_THAT(attenuation(results, i, length), WithinRel(exact, 0.05));  // The fit, the rim and the box add 2% each.
  }
}

TEST_CASE("a copper box has its Q, whether it is drawn as walls, a solid or sheets") {
  const double a = 22.86 * mm, b = 10.16 * mm, d = 25 * mm;
  Model model = metal_box({a, b, d}, {14, 6, 15});
  model.study.frequencies = {8e9, 10e9};
  model.materials["copper"] = copper;
  const std::string drawn = GENERATE("walls", "solid", "sheets");
  const Box cavity{{}, {a, b, d}};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double>& lines = model.grid.lines[axis];
    if (drawn == "walls") {
      model.domain.walls[axis].fill({.kind = WallKind::metal, .material = "copper"});
      continue;
    }
    lines.insert(lines.begin(), -mm);
    lines.push_back(lines.back() + mm);
    for (const double at : {0.0, cavity.to[axis]}) {
      Box wall = cavity;
      wall.from[axis] = wall.to[axis] = at;
      model.shapes.push_back({.material = "copper", .geometry = wall, .sheet_thickness = 35e-6});
    }
  }
  if (drawn == "solid") model.shapes = {{"", "copper", Box{all(-mm), all(1)}}, {"", "vacuum", cavity}};
  model.dipoles = {{"", {a / 2, b / 2, d / 2}, {0, 1, 0}}};

  const Results results = solve(model);
  CHECK(results.run.converged);
  REQUIRE(results.modes->size() == 1);
  const double frequency = speed_of_light / 2 * std::hypot(1 / a, 1 / d);
  const double exact =
      std::pow(2 * pi * frequency / speed_of_light * a * d, 3) * b * vacuum_impedance /
      (2 * pi * pi * surface_resistance(frequency) * ((2 * b + d) * a * a * a + (2 * b + a) * d * d * d));
  CAPTURE(drawn);
  CHECK_THAT(results.modes->at(0).q.value_or(0), WithinRel(exact, 0.015));  // H is taken half a cell off the wall.
}

TEST_CASE("round copper cavities have their Q") {
  const double radius = 10 * mm;
  const bool sphere = GENERATE(false, true);
  Model model = metal_box({11 * mm, 11 * mm, sphere ? 11 * mm : 2 * mm}, {12, 12, sphere ? 12 : 2});  // An eighth.
  model.domain.walls[0][0].kind = model.domain.walls[1][0].kind = WallKind::pmc;
  model.study.frequencies = {10e9, 14e9};
  model.materials["copper"] = copper;
  model.shapes = {{"", "copper", Box{all(-1), all(1)}}, {"", "vacuum", Cylinder{{0, 0, -1}, {0, 0, 1}, radius}}};
  if (sphere) model.shapes[1].geometry = Sphere{{}, radius};
  const Results results = solve(model);
  REQUIRE(results.modes->size() == 1);
  const double wavenumber = sphere ? 2.743707 : 2.404826;  // Times the radius.
  const double exact = vacuum_impedance / surface_resistance(wavenumber * speed_of_light / (2 * pi * radius)) *
                       wavenumber / 2 * (sphere ? 1 - 2 / (wavenumber * wavenumber) : 1);
  CAPTURE(sphere);
  CHECK_THAT(results.modes->at(0).q.value_or(0), WithinRel(exact, 0.03));  // Eleven cells to the radius.
}

TEST_CASE("copper that passes through the nodes of the grid has the loss of its true area, also between copper walls") {
  const double radius = 10 * mm, height = 8 * mm;  // The circle meets the nodes (6, 8) and (8, 6).
  const bool round = GENERATE(false, true);
  Model model = metal_box({11 * mm, 11 * mm, height}, {11, 11, 2});  // A quarter.
  model.domain.walls[0][0].kind = model.domain.walls[1][0].kind = WallKind::pmc;
  model.domain.walls[2].fill({.kind = WallKind::metal, .material = "copper"});
  model.study.frequencies = {10e9, 16e9};
  model.materials["copper"] = copper;
  model.shapes = {{"", "copper", Box{all(-1), all(1)}}, {"", "vacuum", Cylinder{{0, 0, -1}, {0, 0, 1}, radius}}};
  if (!round) {
    model.shapes[1].geometry =
        Polygon{.at = -1, .height = 2, .points = {{radius, 0}, {0, radius}, {-radius, 0}, {0, -radius}}};
  }
  const Results results = solve(model);
  REQUIRE(results.modes->size() == 1);
  const double inscribed = round ? radius : radius / std::sqrt(2.0);
  const double wavenumber = round ? 2.404826 / radius : pi / radius;
  const double exact = vacuum_impedance / surface_resistance(wavenumber * speed_of_light / (2 * pi)) * wavenumber /
                       (2 / inscribed + 2 / height);
  CAPTURE(round);
  CHECK_THAT(results.modes->at(0).q.value_or(0), WithinRel(exact, 0.02));  // Ten cells to the radius.
}

TEST_CASE("a Drude metal far below its damping has the skin loss of its conductivity, with no grid settings") {
  const Material gold{.lorentz = {{all(2.2e15), all(0), all(6.5e12)}}};
  const Model model = slab_in_line(gold, 2 * mm);
  const Results results = solve(model);
  for (std::size_t i = 0; i < model.study.frequencies.size(); ++i) {
    const double absorbed = 1 - std::pow(slab_waves(gold, 5e-5, model.study.frequencies[i])[0], 2);
    // The fit's leeway is 2% at the top of the band, and is wider below.
    CHECK_THAT(1 - std::norm(s_parameter(results, i, 0)), WithinRel(absorbed, 0.05));
  }
}

TEST_CASE("backward waves on a plasma layer grow in the absorber, and the run says so") {
  Model model;
  model.study = {.kind = StudyKind::transient, .frequencies = {1e9, 8e9}};
  model.materials["plasma"].lorentz = {{all(6e9), all(0), all(5e7)}};
  model.domain.box = Box{{0, 0, -20 * mm}, {25 * mm, 2 * mm, 20 * mm}};
  model.domain.walls[1].fill({WallKind::pmc});
  model.domain.walls[0][0].kind = WallKind::pmc;
  model.shapes = {{"", "plasma", Box{{0, 0, -8 * mm}, {25 * mm, 2 * mm, 0}}}};
  model.dipoles = {{"", {0, mm, 3 * mm}}};
  CHECK_THROWS_WITH(solve(model), says("in the absorber at xmax") && says("negative permittivity"));
  std::get<Box>(model.shapes[0].geometry).to[0] = 15 * mm;
  CHECK(solve(model).run.converged);
}

TEST_CASE("an undamped plasma raises a mode, and leaves it without a Q") {
  Model model = metal_box({0.03, 0.02, 0.01}, {9, 6, 3});
  model.study.frequencies = {3e9, 10e9};
  model.materials["vacuum"].lorentz = {{all(3e9), all(0), all(0)}};
  const Results results = solve(model);
  REQUIRE(results.modes->size() == 1);
  CHECK_FALSE(results.modes->at(0).q);
  const double exact = std::hypot(speed_of_light / 2 * std::hypot(1 / 0.03, 1 / 0.02), 3e9);
  CHECK_THAT(results.modes->at(0).frequency, WithinRel(exact, 0.005));  // Ten cells to the wavelength.
}

}  // namespace
}  // namespace fieldfare::testing
