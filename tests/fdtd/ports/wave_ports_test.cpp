#include <format>

#include "fdtd/studies/models.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "fieldfare/io/touchstone/writer.hpp"
#include "fieldfare/post/network.hpp"
#include "support/messages.hpp"

namespace fieldfare::testing {
namespace {

constexpr double wide = 22.86e-3;
constexpr double narrow = 10.16e-3;

/// Lengths are in mm, and frequencies in GHz.
Model model_of(double from, double to, const std::string& text) {
  Model model = io::toml::parse_model(
      "format = 1\nlength_unit = 'mm'\nstudy = { kind = 's-parameters', frequencies = [1e9] }\n" + text, "test.toml");
  model.study.frequencies = evenly(from * 1e9, to * 1e9, 10);
  return model;
}

std::string box(const std::string& material, const std::string& from, const std::string& to) {
  return std::format("[[shapes]]\nmaterial = '{}'\nbox = {{ from = [{}], to = [{}] }}\n", material, from, to);
}

std::string rod(const std::string& material, double radius, double from, double to) {
  return std::format("[[shapes]]\nmaterial = '{}'\ncylinder = {{ from = [0, 0, {}], to = [0, 0, {}], radius = {} }}\n",
                     material, from, to, radius);
}

/// At z = 0 and z = length, facing each other.
std::string ports(const std::string& from, const std::string& to, double length, const std::string& keys = "") {
  const auto port = [&](double z, const char* direction) {
    return std::format(
        "[[ports]]\nkind = 'wave'\nbox = {{ from = [{1}, {0}], to = [{2}, {0}] }}\ndirection = '{3}'\n{4}\n", z, from,
        to, direction, keys);
  };
  return port(0, "z") + port(length, "-z");
}

std::string domain(const std::string& from, const std::string& to, const std::string& walls) {
  return std::format("[domain]\nbox = {{ from = [{}], to = [{}] }}\nwalls = {}\n", from, to, walls);
}

Model wr90(double length, const std::string& walls = "'pec'", const std::string& keys = "") {
  return model_of(
      8.2, 12.4,
      domain("0, 0, 0", std::format("22.86, 10.16, {}", length), walls) + ports("0, 0", "22.86, 10.16", length, keys));
}

/// The modes are known before the first step.
Results modes_of(Model model) {
  model.study.steps = 1;
  return solve(model);
}

Complex propagation(double omega, double width = wide) {
  return std::sqrt(Complex(std::pow(pi / width, 2) - std::pow(omega / speed_of_light, 2)));
}

double nothing(double /*omega*/) { return 0; }

/// Of the complete elliptic integrals K(k') and K(k).
double elliptic_ratio(double k) { return std::comp_ellint_1(std::sqrt(1 - k * k)) / std::comp_ellint_1(k); }

// With 20 cells a wavelength the phase lags by up to 0.35%, and 30 mm of guide are 6.6 radians long.
constexpr double grid_phase = 0.025;

TEST_CASE("an empty WR-90 guide is matched, and has the phase and impedance of theory") {
  const Results results = solve(wr90(30), GENERATE(from_range(available_devices())));
  CHECK(results.run.converged);
  CHECK(results.warnings.empty());
  CHECK(error_of(results, 0, 0, nothing) < 0.003);
  CHECK(error_of(results, 1, 0, [](double omega) { return std::exp(-0.03 * propagation(omega)); }) < grid_phase);
  const PortMode& mode = results.port_modes.at(0);
  CHECK_THAT(*mode.cut_off, WithinRel(speed_of_light / (2 * wide), 2e-3));
  const double omega = 2 * pi * 12.4e9;
  CHECK_THAT(mode.impedance.back().real(), WithinRel(omega * vacuum_permeability / propagation(omega).imag(), 2e-3));
  CHECK_THAT(io::touchstone::format_network(*results.s_parameters, true), says("modal reference"));
}

TEST_CASE("a guide with copper walls has the attenuation of theory") {
  Model model = wr90(30, "'copper'");
  // The walls may be a drawn tube, inside pec walls that it touches or not.
  if (const int gap = GENERATE(-1, 0, 3); gap >= 0) {
    model = model_of(8.2, 12.4,
                     domain(std::format("{}, -3, 0", -3 - gap), "26, 13, 30", "'pec'") +
                         box("copper", "-3, -3, 0", "26, 13, 30") + box("vacuum", "0, 0, 0", "22.86, 10.16, 30") +
                         ports("0, 0", "22.86, 10.16", 30));
  }
  const Results results = solve(model);
  const SParameters& network = *results.s_parameters;
  CHECK(results.warnings.empty());
  CHECK(error_of(results, 0, 0, nothing) < 0.01);
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    const double omega = 2 * pi * network.frequencies[f];
    const double ratio = std::pow(pi * speed_of_light / (wide * omega), 2);
    const double alpha = std::sqrt(omega * vacuum_permeability / (2 * 5.8e7)) * (1 + 2 * narrow / wide * ratio) /
                         (vacuum_impedance * narrow * std::sqrt(1 - ratio));
    CHECK_THAT(results.port_modes[0].propagation[f].real(), WithinRel(alpha, 0.05));
    CHECK_THAT(-std::log(std::abs(network.values[network.index(f, 1, 0)])) / 0.03, WithinRel(alpha, 0.05));
  }
}

TEST_CASE("a guide is the same however it is drawn") {
  const std::string exact = ports("0, 0", "22.86, 10.16", 30);
  const std::string generous = ports("-3, -3", "26, 13", 30);
  const std::string hole = box("vacuum", "0, 0, 0", "22.86, 10.16, 30");
  const std::string sheets = box("pec", "0, 0, 0", "22.86, 0, 30") + box("pec", "0, 10.16, 0", "22.86, 10.16, 30") +
                             box("pec", "0, 0, 0", "0, 10.16, 30") + box("pec", "22.86, 0, 0", "22.86, 10.16, 30");
  const std::string lids = box("pec", "0, 0, 0", "22.86, 10.16, 0") + box("pec", "0, 0, 30", "22.86, 10.16, 30");
  const std::string shield = domain("-3, -3, 0", "26, 13, 30", "'pec'");
  const std::string text = GENERATE_COPY(values<std::string>({
      shield + box("pec", "-3, -3, 0", "26, 13, 30") + hole + exact,
      shield + sheets + generous,
      "domain.background = 'pec'\n" + hole + exact,
      "domain.padding = 3\n" + sheets + lids + exact,
      "domain.walls = 'pec'\n" + box("pec", "-3, -3, -3", "26, 13, 33") + hole + generous,
      domain("0, 0, -7", "22.86, 10.16, 37", "'pec'") + exact,
  }));
  INFO(text);
  Model model = model_of(8.2, 12.4, text);
  model.ports[1].excite = false;
  const Results results = solve(model);
  CHECK(results.warnings.empty());
  CHECK(error_of(results, 0, 0, nothing) < 0.01);
  CHECK(error_of(results, 1, 0, [](double omega) { return std::exp(-0.03 * propagation(omega)); }) < grid_phase);
  CHECK_FALSE(results.z_parameters);
}

TEST_CASE("the air round a closed guide is dropped, but not if a slot or an open end lets the field out") {
  const std::string tube = box("copper", "-3, -3, 0", "26, 13, 20") + box("vacuum", "0, 0, 0", "22.86, 10.16, 20");
  const std::string both = ports("0, 0", "22.86, 10.16", 20);
  const auto is_padded = [](const Model& model) { return modes_of(model).grid->lines[1].back() > 0.018; };
  Model model = model_of(9, 11, tube + both);
  CHECK_FALSE(is_padded(model));
  CHECK(error_of(solve(model), 1, 0, [](double omega) { return std::exp(-0.02 * propagation(omega)); }) < grid_phase);
  model.ports.pop_back();
  CHECK(is_padded(model));
  CHECK(is_padded(model_of(9, 11, tube + box("vacuum", "17, 10.16, 5", "17.5, 13, 15") + both)));
}

TEST_CASE("de-embedding takes out the guide, and a given impedance replaces the mode's") {
  Model model = wr90(20, "'pec'", "deembed = 10\nimpedance = 300");
  model.ports[1].impedance = 600;
  const Results results = solve(model);
  CHECK(results.s_parameters->modal.empty());
  CHECK(error_of(results, 0, 0, [](double) { return 1.0 / 3; }) < 3e-3);
  CHECK(error_of(results, 1, 0, [](double) { return std::sqrt(8.0) / 3; }) < 3e-3);
}

TEST_CASE("modes come in order, keep their sign, and are followed through their cut-off") {
  Model model = wr90(10, "'pec'", "modes = 3");
  model.study.frequencies = evenly(10e9, 14e9, 8);
  const Results results = solve(model);
  CHECK(results.run.converged);
  CHECK(results.warnings.size() == 4);
  CHECK(warns(results, "cut-off"));
  const std::array widths{wide, wide / 2, narrow};
  for (std::size_t mode = 0; mode < 3; ++mode) {
    CHECK_THAT(*results.port_modes[mode].cut_off, WithinRel(speed_of_light / (2 * widths[mode]), 0.005));
    // Near its cut-off a mode magnifies the grid's error in that.
    CHECK(error_of(results, mode + 3, mode,
                   [&](double omega) { return std::exp(-0.01 * propagation(omega, widths[mode])); }) < 0.07);
    CHECK(error_of(results, (mode + 1) % 3 + 3, mode, nothing) < 1e-3);
  }
  model.ports[0].modes = model.ports[1].modes = 1;
  CHECK(warns(modes_of(model), "more-modes"));
}

TEST_CASE("twin modes are split along the axes, so a septum stops the first and passes the second") {
  const Results results =
      solve(model_of(9, 10,
                     domain("0, 0, 0", "20, 20, 50", "'pec'") + box("pec", "10, 0, 12", "10, 20, 38") +
                         ports("0, 0", "20, 20", 50, "modes = 2") + "[grid]\ncells_per_wavelength = 12\n"));
  CHECK(error_of(results, 2, 0, nothing) < 0.01);
  CHECK(error_of(results, 1, 0, nothing) < 1e-3);
  CHECK(error_of(results, 3, 1, [](double omega) { return std::exp(-0.05 * propagation(omega, 0.02)); }) < 0.1);
}

TEST_CASE("a round guide and a half-filled one have the modes of theory") {
  const Results round =
      modes_of(model_of(9, 11,
                        domain("-11, -11, 0", "11, 11, 6", "'pec'") + box("pec", "-11, -11, 0", "11, 11, 6") +
                            rod("vacuum", 10, 0, 6) + ports("-11, -11", "11, 11", 6, "modes = 5")));
  const std::array roots{1.8412, 1.8412, 2.4048, 3.0542, 3.0542};
  for (std::size_t mode = 0; mode < roots.size(); ++mode) {
    CHECK_THAT(*round.port_modes[mode].cut_off, WithinRel(roots[mode] * speed_of_light / (2 * pi * 0.01), 0.015));
  }

  Model model = wr90(10);
  model.study.frequencies = evenly(6e9, 8e9, 10);
  model.materials["slab"].permittivity = {2.5, 2.5, 2.5};
  model.shapes = {{.material = "slab", .geometry = Box{{}, {wide / 2, narrow, 0.01}}}};
  const Results filled = solve(model);
  CHECK(error_of(filled, 0, 0, nothing) < 2e-3);
  for (const std::size_t f : {0, 3, 10}) {
    // The field and its slope meet at the interface: k cot(k d) adds up to zero over both halves.
    const auto mismatch = [&](double factor) {
      const double beta = factor * filled.port_modes[0].propagation[f].imag();
      Complex sum = 0;
      for (const double permittivity : {1.0, 2.5}) {
        const Complex k = std::sqrt(
            Complex(permittivity * std::pow(2 * pi * model.study.frequencies[f] / speed_of_light, 2) - beta * beta));
        sum += k / std::tan(k * wide / 2.0);
      }
      return sum.real();
    };
    CHECK(mismatch(0.995) * mismatch(1.005) < 0);
  }
}

TEST_CASE("a round guide has its cut-off, though its wall is thinner than the usual cell") {
  const Results results = modes_of(model_of(
      9.5, 11, rod("pec", GENERATE(10.3, 10.6), 0, 4) + rod("vacuum", 10, 0, 4) + ports("-10, -10", "10, 10", 4)));
  // A staircase would put it 3% low.
  CHECK_THAT(*results.port_modes[0].cut_off, WithinRel(1.8412 * speed_of_light / (2 * pi * 0.01), 0.005));
}

TEST_CASE("a coaxial line has its impedance, whatever lies around its shield") {
  const Results results = solve(
      model_of(0, 10,
               "materials.ptfe.permittivity = 2.1\n" + domain("-3, -3, 0", "3, 3, 4", "'pec'") + rod("pec", 2.5, 0, 4) +
                   rod("ptfe", 2.05, 0, 4) + rod("pec", 0.6, 0, 4) + ports("-3, -3", "3, 3", 4)));
  CHECK(results.warnings.empty());
  CHECK_THAT(results.port_modes[0].impedance[5].real(),
             WithinRel(vacuum_impedance / (2 * pi * std::sqrt(2.1)) * std::log(2.05 / 0.6), 0.02));
  CHECK(error_of(results, 1, 0, [](double omega) { return delay(omega, 0.004 * std::sqrt(2.1)); }) < 0.005);
}

TEST_CASE("a coaxial line has its impedance, whether its core is thin, a cell thick, or grazed by the grid") {
  const double core = GENERATE(0.1, 0.35, 1.52);
  const Results results = modes_of(model_of(0.5, 6,
                                            rod("pec", 4.2, 0, 100) + rod("vacuum", 3.5, 0, 100) +
                                                rod("pec", core, 0, 100) + ports("-3.5, -3.5", "3.5, 3.5", 100)));
  CHECK_FALSE(warns(results, "more-modes"));
  CHECK_THAT(results.port_modes[0].impedance[5].real(),
             WithinRel(vacuum_impedance / (2 * pi) * std::log(3.5 / core), 0.02));
}

TEST_CASE("a coaxial line with no wave port has its impedance, though its shield is thin or its core a cell thick") {
  const auto [core, shield] = GENERATE(table<double, double>({{0.5, 4.5}, {1, 3.7}}));
  // It is shorted at both ends, and fed across a gap in its core. Two lengths on like grids take out the reactance of
  // that.
  const auto reactance = [&](double length) {
    const Results results = solve(
        model_of(0.5, 6,
                 "domain.walls = 'pec'\n" + rod("pec", shield, -1, 31) + rod("vacuum", 3.5, 0, length) +
                     rod("pec", core, 1, length) +
                     "[[ports]]\nkind = 'lumped'\nbox = { from = [0, 0, 0], to = [0, 0, 1] }\ndirection = 'z'\n"));
    return results.z_parameters->values[0].imag();
  };
  const double per_mm = 2 * pi * 0.5e6 / speed_of_light;
  CHECK_THAT((reactance(30) - reactance(20)) / (std::tan(30 * per_mm) - std::tan(20 * per_mm)),
             WithinRel(vacuum_impedance / (2 * pi) * std::log(3.5 / core), 0.02));
}

TEST_CASE("a round cavity has its resonance, within a thin wall or amid open air") {
  const auto [wall, walls] = GENERATE(table<double, std::string>({{0.45, "pec"}, {2, "open"}}));
  const Results results =
      solve(io::toml::parse_model(std::format("format = 1\nlength_unit = 'mm'\ndomain.walls = '{}'\n", walls) +
                                      "study = { kind = 'resonances', frequencies = [10e9, 12.5e9] }\n" +
                                      rod("pec", 10 + wall, -2, 10) + rod("vacuum", 10, 0, 8),
                                  "test.toml"));
  REQUIRE(results.modes->size() == 1);
  // A staircase would put it 2% or 3% high.
  CHECK_THAT(results.modes->front().frequency, WithinRel(2.4048 * speed_of_light / (2 * pi * 0.01), 0.005));
}

TEST_CASE("a radial lumped port on the end of a coaxial line sees a short turn its reflection") {
  const Results results = solve(model_of(1, 10,
                                         "domain.walls = 'pec'\n" + box("pec", "-2.3, -2.3, 0", "2.3, 2.3, 5") +
                                             rod("vacuum", 2.3, 0, 5) + "name = 'bore'\n" + rod("pec", 1, 0, 5) +
                                             "[[ports]]\nkind = 'lumped'\non = 'bore.zmin'\ndirection = 'radial'\n"));
  // The line has 49.9 ohms, and the grid may miss its impedance and its delay by 1% each.
  CHECK(error_of(results, 0, 0, [](double omega) { return -delay(omega, 0.01); }) < 0.02);
}

TEST_CASE("a plane wave between wave ports needs no cells across it") {
  const Results results = solve(model_of(
      1, 10,
      "materials.glass.permittivity = 4\n" + domain("0, 0, 0", "2, 2, 30", "{ x = 'pec', y = 'pmc' }") +
          box("glass", "0, 0, 10", "2, 2, 20") + ports("0, 0", "2, 2", 30, "impedance = 376.73\ndeembed = 10")));
  CHECK(results.grid->lines[0].size() < 6);
  const auto through = [](double omega) { return 8.0 * delay(omega, 0.02) / (9.0 - delay(omega, 0.04)); };
  CHECK(error_of(results, 1, 0, through) < 0.01);
}

const std::string microstrip =
    "materials.laminate.permittivity = 3.66\n" + domain("-10, 0, 0", "10, 10, 8", "{ ymin = 'pec' }") +
    box("laminate", "-10, 0, 0", "10, 0.762, 8") + box("pec", "-0.83, 0.762, 0", "0.83, 0.762, 8");

/// The effective permittivity and the impedance of a strip that is `u` heights wide.
std::pair<double, double> hammerstad_jensen(double u, double substrate) {
  const double a = 1 + std::log((std::pow(u, 4) + std::pow(u / 52, 2)) / (std::pow(u, 4) + 0.432)) / 49 +
                   std::log(1 + std::pow(u / 18.1, 3)) / 18.7;
  const double b = 0.564 * std::pow((substrate - 0.9) / (substrate + 3), 0.053);
  const double permittivity = (substrate + 1) / 2 + (substrate - 1) / 2 * std::pow(1 + 10 / u, -a * b);
  const double shape = 6 + (2 * pi - 6) * std::exp(-std::pow(30.666 / u, 0.7528));
  return {permittivity,
          vacuum_impedance / (2 * pi * std::sqrt(permittivity)) * std::log(shape / u + std::sqrt(1 + 4 / (u * u)))};
}

/// The ports then lie inside the domain, and the board, which is the first shape, runs on behind them.
void extend_board(Model& model) {
  for (Box* box : {&*model.domain.box, &std::get<Box>(model.shapes[0].geometry)}) {
    box->from[2] -= 0.003;
    box->to[2] += 0.003;
  }
}

TEST_CASE("a microstrip's mode does not depend on a box as small as five widths by five heights") {
  const double u = GENERATE(0.3, 1.0, 5.0);
  const auto at = [](double x, double y) { return std::format("{}, {}", x, y); };
  Model model =
      model_of(0, 2,
               "materials.alumina.permittivity = 10\n" + domain("-25, 0, 0", "25, 12, 4", "{ ymin = 'pec' }") +
                   box("alumina", "-25, 0, 0", "25, 1, 4") + box("pec", at(-u / 2, 1) + ", 0", at(u / 2, 1) + ", 4") +
                   ports(at(-2.5 * u, 0), at(2.5 * u, 5), 4));
  if (GENERATE(false, true)) extend_board(model);
  const auto [permittivity, impedance] = hammerstad_jensen(u, 10);
  const PortMode mode = modes_of(model).port_modes.at(0);
  // The grid errs by up to 0.5% and 0.9%. The rim alone would add several times that.
  CHECK_THAT(mode.effective_permittivity[0], WithinRel(permittivity, 0.006));
  CHECK_THAT(mode.impedance[0].real(), WithinRel(impedance, 0.012));
  // Kirschning and Jansen's dispersion at 2 GHz mm, less terms that are negligible there. It is good to 0.6%.
  const double p1 = 0.27488 + (0.6315 + 0.525 / std::pow(1.0314, 20)) * u - 0.065683 * std::exp(-8.7513 * u);
  const double p = p1 * 0.33622 * (1 - std::exp(-0.3442)) * std::pow(0.1844 * 2, 1.5763);
  CHECK_THAT(mode.effective_permittivity.back(), WithinRel(10 - (10 - permittivity) / (1 + p), 0.007));
}

TEST_CASE("a microstrip has the impedance and permittivity of Hammerstad and Jensen") {
  const auto [permittivity, impedance] = hammerstad_jensen(1.66 / 0.762, 3.66);
  // The second box is the usual one: six widths by six heights. The third is as low as that, but wide.
  const std::string boxes =
      GENERATE(ports("-10, 0", "10, 10", 8), ports("-5, 0", "5, 4.6", 8), ports("-10, 0", "10, 4.6", 8));
  Model model = model_of(0, 5, microstrip + boxes);
  if (GENERATE(false, true)) extend_board(model);
  const Results results = solve(model);
  CHECK(results.warnings.empty());
  CHECK_THAT(results.port_modes[0].impedance[0].real(), WithinRel(impedance, 0.02));
  CHECK_THAT(results.port_modes[0].effective_permittivity[0], WithinRel(permittivity, 0.01));
  // The same from the stepped line at 1 GHz, by its open-circuit impedances Z coth and Z / sinh.
  const SParameters& z = *results.z_parameters;
  const Complex self = z.values[z.index(2, 0, 0)], mutual = z.values[z.index(2, 1, 0)];
  CHECK_THAT(std::sqrt(self * self - mutual * mutual).real(), WithinRel(impedance, 0.02));
  CHECK_THAT(std::pow(std::acos(self / mutual).real() * speed_of_light / (2 * pi * 1e9 * 0.008), 2),
             WithinRel(permittivity, 0.01));
}

TEST_CASE("a small box on an open line grows where the line runs on, and is reported where it cannot") {
  Model model = model_of(0, 5, microstrip + ports("-2, 0", "2, 2", 8));
  CHECK_FALSE(warns(modes_of(model), "small-port"));
  extend_board(model);
  CHECK(warns(modes_of(model), "small-port"));
}

TEST_CASE("a coplanar line's mode is taken, and not the slot-line mode of its floating grounds") {
  const double ground = GENERATE(4, 8);
  const Results results =
      modes_of(model_of(0, 10,
                        "materials.alumina.permittivity = 9.8\n" + domain("-8, -8, 0", "8, 8, 2", "'open'") +
                            box("alumina", "-8, -8, 0", "8, 0, 2") + box("pec", "-0.25, 0, 0", "0.25, 0, 2") +
                            box("pec", std::format("{}, 0, 0", -ground), "-0.45, 0, 2") +
                            box("pec", "0.45, 0, 0", std::format("{}, 0, 2", ground)) + ports("-6, -6", "6, 6", 2)));
  const PortMode& mode = results.port_modes[0];
  for (const std::size_t f : {0, 4}) {
    CHECK_THAT(mode.effective_permittivity[f], WithinRel(5.4, 0.01));
    CHECK_THAT(mode.impedance[f].real(),
               WithinRel(vacuum_impedance / (4 * std::sqrt(5.4)) * elliptic_ratio(0.25 / 0.45), 0.02));
  }
}

TEST_CASE("the box of a grounded coplanar line is not widened until the space under its grounds takes over") {
  const Results results =
      modes_of(model_of(1, 25,
                        "materials.laminate.permittivity = 3.66\ndomain.walls = { ymin = 'pec' }\n" +
                            box("laminate", "-6, 0, 0", "6, 0.5, 2") + box("pec", "-0.4, 0.5, 0", "0.4, 0.5, 2") +
                            box("pec", "-6, 0.5, 0", "-0.6, 0.5, 2") + box("pec", "0.6, 0.5, 0", "6, 0.5, 2") +
                            ports("-2, 0", "2, 2.5", 2)));
  CHECK_FALSE(warns(results, "port-mode"));
  CHECK(std::ranges::is_sorted(results.port_modes[0].effective_permittivity));
  CHECK(results.port_modes[0].effective_permittivity.back() < 3.66);
}

TEST_CASE("coupled striplines give their even and odd modes, with Cohn's impedances") {
  Model model =
      model_of(0, 10,
               domain("-5, -1, 0", "5, 1, 4", "'pec'") + box("pec", "-1.7, 0, 0", "-0.2, 0, 4") +
                   box("pec", "0.2, 0, 0", "1.7, 0, 4") + ports("-5, -1", "5, 1", 4, "modes = 2\ndeembed = 2"));
  const Results results = solve(model);
  const double strip = std::tanh(pi * 1.5 / 4), pitch = std::tanh(pi * 1.9 / 4);
  CHECK(results.warnings.empty());
  CHECK_THAT(results.port_modes[0].impedance[5].real(),
             WithinRel(vacuum_impedance / 4 * elliptic_ratio(strip * pitch), 0.02));
  CHECK_THAT(results.port_modes[1].impedance[5].real(),
             WithinRel(vacuum_impedance / 4 * elliptic_ratio(strip / pitch), 0.02));
  for (const std::size_t mode : {0, 1}) CHECK(error_of(results, mode + 2, mode, [](double) { return 1.0; }) < 3e-3);
  model.ports[0].modes = 1;
  CHECK(warns(modes_of(model), "more-modes"));
}

TEST_CASE("wave and lumped ports mix, along any axis, and give power waves") {
  Model model = plate_line(0.05, 50);
  model.ports[1].impedance = 100;
  for (const int port : GENERATE(values<std::vector<int>>({{0}, {1}, {0, 1}}))) {
    model.ports[port].kind = PortKind::wave;
    model.ports[port].direction_given = false;
  }
  // Of two plates alike the lower is the reference, as it is for the lumped ports.
  const Results results = solve(model);
  CHECK(results.warnings.empty());
  CHECK(error_of(results, 0, 0, [](double omega) { return delay(omega, 0.1) / 3.0; }) < 2e-3);
  CHECK(error_of(results, 1, 0, [](double omega) { return delay(omega, 0.05) * std::sqrt(8.0) / 3.0; }) < 2e-3);
}

TEST_CASE("a line with a dispersive, lossy filling is right from 0 Hz, though one port is not excited") {
  Model model = plate_line(0.05, 50);
  model.domain.background = "filling";
  model.materials["filling"] = {
      .permittivity = {2, 2, 2}, .conductivity = {0.01, 0.01, 0.01}, .debye = {{{1, 1, 1}, {1e-10, 1e-10, 1e-10}}}};
  for (Port& port : model.ports)
    port = {.name = port.name,
            .box = port.box,
            .excite = port.name == "in",
            .kind = PortKind::wave,
            .direction_given = false,
            .deembed = 0.01};
  const auto through = [](double omega) {
    const Complex rate(0, std::max(omega, 1.0));
    const Complex index = std::sqrt(2.0 + 1.0 / (1.0 + rate * 1e-10) + 0.01 / (rate * vacuum_permittivity));
    const Complex exponent = rate * index * 0.03 / speed_of_light;
    return 2.0 / (2.0 * std::cosh(exponent) + (index + 1.0 / index) * std::sinh(exponent));
  };
  CHECK(error_of(solve(model), 1, 0, through) < 2e-3);
}

TEST_CASE("the drifting echo of a lossy line's feeds does not keep its runs going") {
  Model model = model_of(0, 10,
                         "grid.cells_per_wavelength = 8\ndomain.walls = { ymin = 'pec' }\n"
                         "materials.fr4 = { permittivity = 4.3, loss_tangent = 0.02 }\n" +
                             box("fr4", "-3.5, 0, 0", "3.5, 0.5, 50") + box("copper", "-0.5, 0.5, 0", "0.5, 0.5, 50") +
                             "sheet_thickness = 0.035\n" + ports("-3.5, 0", "3.5, 4", 50));
  model.study.frequencies = {0, 10e6, 10e9};
  const Results results = solve(model);
  const double resistance = 0.05 / (5.8e7 * 1e-3 * 35e-6);
  CHECK_THAT(results.s_parameters->values[2].real(), WithinAbs(100 / (100 + resistance), model.study.tolerance));
  // The echoes take over 20 ns in all to settle.
  CHECK(static_cast<double>(results.grid->steps) * results.grid->timestep < 16e-9);
}

TEST_CASE("the powers of a lossless junction add up to 1") {
  const Results results =
      solve(model_of(8.5, 11.5,
                     domain("0, 0, 0", "45, 10.16, 70", "{ x = 'pec', y = 'pec', z = 'pec' }") +
                         box("pec", "22.86, 0, 0", "45, 10.16, 23.57") +
                         box("pec", "22.86, 0, 46.43", "45, 10.16, 70") + ports("0, 0", "22.86, 10.16", 70) +
                         "[[ports]]\nkind = 'wave'\nbox = { from = [45, 0, 23.57], to = [45, 10.16, 46.43] "
                         "}\n[grid]\ny = [0, 5, 10.16]\n"));
  CHECK(results.warnings.empty());
  const SParameters& network = *results.s_parameters;
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    const Matrix matrix = matrix_at(network, f);
    CHECK(length((inner(matrix, matrix) - Matrix::identity(3)).values()) < 5e-3);  // Nine entries within the tolerance.
  }
}

TEST_CASE("monitors are scaled to 1 W of the mode, at every frequency") {
  Model model = wr90(20);
  model.flux_monitors = {{.name = "flux", .box = {{0, 0, 0.01}, {wide, narrow, 0.01}}}};
  model.ports[1].excite = false;
  const Results results = solve(model);
  for (const double watts : results.fluxes.at(0).power) CHECK_THAT(watts, WithinAbs(1, 3e-3));
}

TEST_CASE("a wave port that could carry nothing is refused before the first step") {
  const auto refused = [](const Model& model) { return refusal([&] { modes_of(model); }); };
  CHECK_THAT(refused(model_of(0, 5, microstrip + ports("0, 0", "5, 5", 8))),
             says("\"port1\"") && says("carries no wave"));
  Model model = wr90(20);
  model.shapes = {{.material = "pec", .geometry = Box{{}, {wide, narrow, 0.005}}}};
  CHECK_THAT(refused(model), says("filled with metal"));
  model.shapes = {{.material = "pec", .geometry = Box{{0, narrow / 2, 0}, {wide, narrow / 2, 0.02}}}};
  CHECK_THAT(refused(model), says("two guides"));
  model = wr90(20);
  model.ports[0].direction.sign = -1;
  CHECK_THAT(refused(model), says("points out of the domain"));
  model.study.kind = StudyKind::transient;
  CHECK_THAT(refused(model), says("s-parameters"));
}

}  // namespace
}  // namespace fieldfare::testing
