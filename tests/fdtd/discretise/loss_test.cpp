#include <span>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/conductors.hpp"
#include "fieldfare/fdtd/discretise/foster.hpp"
#include "fieldfare/fdtd/discretise/response.hpp"
#include "fieldfare/model/constitutive.hpp"
#include "support/messages.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace rig;

constexpr double copper = 5.8e7;

Vec3 all(double value) { return {value, value, value}; }

/// The series impedance that a change to the matched line adds to it, from how that weakens the wave.
Complex added_impedance(const Model& lossy, double frequency, Index steps = 3000) {
  Model perfect = lossy;
  for (auto& [name, material] : perfect.materials) material.perfect_conductor = name != "vacuum";
  const Complex ratio = scattered(perfect, 0, frequency, steps)[1] / scattered(lossy, 0, frequency, steps)[1];
  return 2 * lossy.ports[0].impedance * std::log(ratio);
}

/// Of a plate with current on one face.
Complex plate_impedance(double conductivity, double thickness, double frequency) {
  const Complex decay = std::sqrt(Complex(0, 2 * pi * frequency * vacuum_permeability * conductivity));
  return decay / conductivity / std::tanh(decay * thickness);
}

TEST_CASE("a loss tangent is fitted passively over any band, with few poles") {
  std::mt19937 random(GENERATE(range(0U, 20U)));
  const auto decades = [&](double from, double to) {
    return std::pow(10, std::uniform_real_distribution(from, to)(random));
  };
  Model model = plate_line(100);
  const double top = decades(8, 11);
  model.study.frequencies = {top / decades(0, 2), top};
  Material material = isotropic(decades(0.3, 1.5));
  material.loss_tangent = decades(-4, -1);
  if (random() % 2 == 0) material.reference_frequency = 1e9;

  const Material causal = causal_material(model, material);
  CHECK(causal.debye.size() <= 4);
  CHECK(causal.conductivity[0] >= 0);
  for (const DebyePole& pole : causal.debye) CHECK((pole.strength[0] > 0 && pole.relaxation_time[0] > 0));
  const double centre = loss_band(model)->centre();
  CHECK_THAT(permittivity(causal, 0, centre).real(), WithinRel(permittivity(material, 0, centre).real(), 1e-12));
  for (const double frequency : fit_frequencies(model.study.frequencies[0], top)) {
    // Thirty tolerances, as promised.
    CHECK_THAT(permittivity(causal, 0, frequency).imag(), WithinRel(permittivity(material, 0, frequency).imag(), 0.03));
  }
}

TEST_CASE("a loss tangent needs no pole in a narrow band, and keeps its values at a reference frequency") {
  Model model = plate_line(100);
  model.study.frequencies = {2.39e9, 2.41e9};
  Material material{.permittivity = all(4), .loss_tangent = 0.02};
  CHECK(causal_material(model, material).debye.empty());
  material.reference_frequency = 1e9;
  CHECK(std::abs(permittivity(material, 0, 1e9) - Complex(4, -0.08)) < 1e-12);
  // By Kramers and Kronig, a steady loss lowers the permittivity by 2 / pi of itself for each factor of e.
  CHECK_THAT(4 - permittivity(material, 0, 1e10).real(), WithinRel(0.08 * 2 / pi * std::log(10), 0.01));
}

TEST_CASE("losses take as few poles as the manual says") {
  const auto [from, to, of_board, of_copper] = GENERATE(table<double, double, std::size_t, std::size_t>(
      {{2.39e9, 2.41e9, 0, 0}, {1.5e9, 3.5e9, 1, 1}, {1e9, 10e9, 2, 2}, {0, 20e9, 3, 4}}));
  Model model = plate_line(60);
  model.study.frequencies = {from, from + (to - from) / 200, to};
  CAPTURE(from, to);
  CHECK(causal_material(model, {.permittivity = all(4.3), .loss_tangent = 0.02}).debye.size() == of_board);
  CHECK(fit_surface_impedance({copper, vacuum_permeability}, *loss_band(model), model.study).poles.size() == of_copper);
}

TEST_CASE("poles are averaged at an interface, or taken whole by the midpoint rule") {
  Model model = empty_box({4, 4, 4}, WallKind::pmc);
  model.grid.lines[2] = {0, 1 * mm, 2 * mm, 5 * mm, 6 * mm};
  Material& material = model.materials["wet"] = isotropic(2);
  material.debye = {{all(30), all(1e-10)}};
  material.magnetic_lorentz = {{all(3e9), all(5e9), all(1e9)}};
  model.shapes = {{"", "wet", box({0, 0, 0}, {4, 4, 2})}};
  const bool midpoints = model.time_domain.conventions.dispersion_at_midpoints = GENERATE(false, true);
  const Scheme scheme = discretise(model, 1).scheme;
  const double frequency = 1e9;
  const auto misfit = [&](const Edge& edge, Complex expected) {
    return std::abs(relative_constant(scheme, response_at(scheme, edge), frequency) / expected - 1.0);
  };
  const Complex pole = permittivity(material, 0, frequency) - 2.0;
  // The trapezoidal rule errs by (pi f dt)^2, and shares are rounded to 1e-4.
  CHECK(misfit({{1, 1, 1}, electric(0)}, 2.0 + pole) < 2e-4);
  CHECK(misfit({{1, 1, 2}, electric(0)}, 1.25 + (midpoints ? 1 : 0.25) * pole) < 2e-4);
  CHECK(misfit({{1, 1, 1}, magnetic(0)}, permeability(material, 0, frequency)) < 2e-4);
  CHECK(response_at(scheme, {{1, 1, 2}, electric(2)}) == Response{});
}

TEST_CASE("a metal wall, a slab or a foil has its impedance from 0 Hz to the skin effect") {
  const double conductivity = 1e6;
  const double frequency = 1e9;
  const double depth = skin_depth(isotropic(1, 1, conductivity), frequency);
  const double thickness = depth * GENERATE(0.1, 0.5, 1.0, 2.0, 3.0, 1000.0);
  Model model = two_port_line(20);
  model.study.frequencies = {GENERATE(0.0, 0.5e9), 2e9};
  model.materials["metal"] = isotropic(1, 1, conductivity);
  const Complex expected = 10.0 * plate_impedance(conductivity, thickness, frequency);  // Ten squares.
  CAPTURE(thickness / depth);
  if (thickness > 100 * depth) {
    model.domain.walls[2][0] = {.kind = WallKind::metal, .material = "metal"};
    CHECK_THAT(added_impedance(model, frequency).real(), WithinRel(expected.real(), 0.02));  // The fit's leeway.
    return;
  }
  model.shapes = {{.material = "metal", .geometry = box({0, 0, 0}, {20, 2, 0}), .sheet_thickness = thickness}};
  CHECK_THAT(added_impedance(model, frequency).real(), WithinRel(expected.real(), 0.03));
  // With room behind it the foil lets the field through, and its T errs by up to 6%.
  model.grid.lines[2].insert(model.grid.lines[2].begin(), -5 * mm);
  model.domain.walls[2][0].kind = WallKind::pmc;
  CHECK_THAT(added_impedance(model, frequency).real(), WithinRel(expected.real(), 0.07));
}

TEST_CASE("a foil, a bar and a wire have their resistance at 0 Hz") {
  const double conductivity = 1e4;
  const auto [shape, section] = GENERATE(
      table<Shape, double>({{{.geometry = box({0, 3, 2}, {12, 5, 2}), .sheet_thickness = 0.1 * mm}, 0.2},
                            {{.geometry = box({0, 3, 2}, {12, 5, 2.05})}, 0.1},
                            {{.geometry = box({0, 3, 2}, {12, 5, 3})}, 2},
                            {{.geometry = Wire{{point(0, 4, 2), point(12, 4, 2)}, 0.15 * mm}}, pi * 0.15 * 0.15}}));
  Model model = empty_box({12, 8, 5}, WallKind::pec);
  set_walls(model, 0, WallKind::pmc, WallKind::pmc);
  model.study.frequencies = {0, 1e9};
  model.materials["metal"] = {.conductivity = all(conductivity), .conductor_model = ConductorModel::surface};
  model.shapes = {shape};
  model.shapes[0].material = "metal";
  for (const double x : {0, 12}) {
    model.shapes.push_back({"", "pec", box({x, 3, 2}, {x, 5, 3})});
    model.ports.push_back({"", box({x, 3, 0}, {x, 5, 2})});
  }
  const Discretisation result = discretise(model, 1);
  const Signal step{[](double time) { return 1 - std::exp(-std::pow(time / 1e-10, 2)); }};
  const std::vector<Recording> voltages = run(result, 24000, result.ports[0].waveform, step);
  const double resistance = 50 * (voltages[0].samples.back() / voltages[1].samples.back() - 1);
  CAPTURE(section);
  // The depth under a bar's surface comes in steps of 2%.
  CHECK_THAT(resistance, WithinRel(12 * mm / (conductivity * section * mm * mm), 0.025));
}

TEST_CASE("a resistive film lets a wave through") {
  Model model = two_port_line(20);
  model.materials["film"] = isotropic(1, 1, 100);
  model.shapes = {
      {.material = "film", .geometry = box({10, 0, 0}, {10, 2, 2}), .sheet_thickness = 1 / (100 * vacuum_impedance)}};
  CHECK_THAT(std::abs(scattered(model, 0, 2e9)[1]), WithinAbs(2.0 / 3, 1e-3));
}

TEST_CASE("a sheet of an openEMS file has one field on both faces") {
  Model model = empty_box({8, 8, 8}, WallKind::mur);
  use_openems_conventions(model);
  model.time_domain.conventions.dispersion_at_midpoints = true;
  model.materials["foil"] = {.conductivity = all(copper), .conductor_model = ConductorModel::surface};
  model.shapes = {{.material = "foil", .geometry = box({0, 3, 4}, {8, 5, 4}), .sheet_thickness = 5e-6}};
  const Scheme scheme = discretise(model, 1).scheme;
  const double frequency = GENERATE(0.2e9, 2e9, 10e9);
  const auto admittance = [&](const Int3& node) {
    return Complex(0, 2 * pi * frequency * vacuum_permittivity * mm) *
           relative_constant(scheme, response_at(scheme, {node, electric(0)}), frequency);
  };
  // As in openEMS, only the resistance is fitted, with two poles.
  const double resistance = plate_impedance(copper, 2.5e-6, frequency).real() / 2;
  CHECK_THAT((1.0 / admittance({3, 4, 4})).real(), WithinRel(resistance, 0.02));
  CHECK_THAT((1.0 / admittance({3, 3, 4})).real(), WithinRel(2 * resistance, 0.02));
  CHECK(is_metal(scheme, {1, 4, 4}, electric(0)));
}

TEST_CASE("nothing grows late where foils, solids, wires and a Drude metal meet each other and the absorbers") {
  Model model = empty_box({6, 6, 6}, WallKind::open);
  model.domain.walls[0] = {Wall{WallKind::open, 4}, Wall{WallKind::open, 6}};
  set_walls(model, 1, WallKind::mur, WallKind::pmc);
  model.domain.walls[2] = {Wall{.kind = WallKind::metal, .material = "metal"}, Wall{WallKind::pec}};
  model.study.frequencies = {0, 20e9};
  model.materials["metal"] = isotropic(1, 1, GENERATE(1e4, copper));
  model.materials["board"] = {.permittivity = all(4), .loss_tangent = 0.02};
  model.materials["plasma"] = {.lorentz = {{all(1e13), all(0), all(1e11)}}};
  model.shapes = {{"", "board", box({0, 0, 0}, {6, 6, 2})},
                  {"", "plasma", box({3, 4, 4}, {6, 6, 6})},
                  {.material = "metal", .geometry = box({0, 0, 2}, {6, 3, 2}), .sheet_thickness = 2e-6},
                  {.material = "metal", .geometry = box({2, 0, 2}, {2, 3, 5}), .sheet_thickness = 20e-6},
                  {"", "metal", box({4, 2, 2}, {6, 3, 3})},
                  {"", "metal", Wire{{point(1, 2, 0), point(1, 2, 2)}, 0.1 * mm}}};
  model.dipoles = {{"", point(3.3, 3.6, 1.4), {1, 1, 1}}};
  model.monitors = {{"", point(2.5, 4.5, 2.5)}};
  const Discretisation result = discretise(model, 1);
  CHECK_FALSE(result.lossless);
  const std::vector<double> field = run(result, 40000, 0, monocycle(60e9))[2].samples;
  const auto peak = [&](int first) {
    return std::abs(std::ranges::max(std::span(field).subspan(first, 10000), {}, [](double x) { return std::abs(x); }));
  };
  CHECK(peak(30000) < 1.01 * peak(10000));
  CHECK(peak(30000) < 1e-3 * peak(0));
}

}  // namespace
}  // namespace fieldfare::fdtd
