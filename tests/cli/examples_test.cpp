#include <cmath>

#include "cli/shell.hpp"
#include "cli/theory.hpp"
#include "fdtd/radiation/mie.hpp"
#include "fieldfare/base/constants.hpp"
#include "fieldfare/post/results.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

nlohmann::json solve_example(const std::string& name, const std::string& options = "") {
  const Shell shell;
  const Reply reply = shell.solve(io::read_file(FF_SOURCE_DIR "/examples/" + name), options);
  CHECK_FALSE(reply.errors.contains("warning"));
  INFO(reply.errors);
  REQUIRE(reply.status == 0);
  return shell.results();
}

Complex entry(const nlohmann::json& network, std::size_t frequency, int to, int from) {
  return {network["real"][frequency][to - 1][from - 1].get<double>(),
          network["imag"][frequency][to - 1][from - 1].get<double>()};
}

/// The frequency at which the wave from port 1 to `port` is weakest, and its size there.
std::pair<double, double> notch(const nlohmann::json& network, int port) {
  std::pair<double, double> deepest{0, HUGE_VAL};
  for (std::size_t f = 0; f < network["frequencies"].size(); ++f) {
    const double size = std::abs(entry(network, f, port, 1));
    if (size < deepest.second) deepest = {network["frequencies"][f], size};
  }
  return deepest;
}

}  // namespace

TEST_CASE("the patch is matched where it is half a wave long") {
  const auto results = solve_example("patch.toml");
  const auto [frequency, reflection] = notch(results["s_parameters"], 1);
  // Hammerstad: an effective permittivity of 3.176, and 0.73 mm of fringe at each end. Good to about 3%.
  CHECK_THAT(frequency, WithinRel(speed_of_light / (2 * 33.46e-3 * std::sqrt(3.176)), 0.04));
  CHECK(reflection < 0.32);  // -10 dB
  // Two slots of this size over an endless ground give 6.5 dBi, and the board's edges add or take up to 1 dB.
  CHECK_THAT(results["outputs"]["directivity_dbi"].get<double>(), WithinAbs(6.5, 1));
}

TEST_CASE("the dipole has the resonance, resistance and directivity of NEC-2") {
  const auto outputs = solve_example("dipole.toml")["outputs"];
  CHECK_THAT(outputs["resonance"].get<double>(), WithinRel(284.5e6, 0.02));
  CHECK_THAT(outputs["resistance"].get<double>(), WithinRel(71.9, 0.02));
  CHECK_THAT(outputs["directivity_dbi"].get<double>(), WithinAbs(2.14, 0.085));  // 2%
}

TEST_CASE("the sphere has the backscatter of Mie's series") {
  const auto field = solve_example("sphere.toml")["monitors"]["far-field"];
  REQUIRE(field["frequencies"].size() == 41);
  for (std::size_t f = 0; f < 41; ++f) {
    const double exact = mie(30 * wavenumber_in_mm(field["frequencies"][f])).backscatter * pi * 0.03 * 0.03;
    CHECK_THAT(10 * std::log10(field["backscatter"][0][f].get<double>() / exact), WithinAbs(0, 1));
  }
}

TEST_CASE("the horn has the gain of aperture theory, and loses nothing") {
  const auto pattern = solve_example("horn.toml")["monitors"]["pattern"];
  for (std::size_t f = 0; f < 3; ++f) {
    const double theory = horn_gain(pattern["frequencies"][f], {22.86, 10.16}, {72, 54}, 60);
    // The waves that the rim diffracts put a ripple of up to 0.5 dB on that.
    CHECK_THAT(10 * std::log10(pattern["gain"][0][f].get<double>() / theory), WithinAbs(0, 0.5));
    CHECK_THAT(pattern["radiation_efficiency"][0][f].get<double>(), WithinAbs(1, 0.01));
  }
}

TEST_CASE("the waveguide filter has the response that mode matching gives") {
  const auto network = solve_example("waveguide_filter.toml")["s_parameters"];
  const IrisFilter filter(22.86, 2, {10.63, 6.72, 6.72, 10.63}, {16.87, 18.37, 16.87});
  for (std::size_t f = 0; f < network["frequencies"].size(); f += 10) {
    const double frequency = network["frequencies"][f];
    const Complex found = entry(network, f, 2, 1);
    // The grid may move the response by 0.3%. Half a step of that shift changes it by up to 5% on the skirts.
    double nearest = HUGE_VAL;
    for (int shift = -6; shift <= 6; ++shift)
      nearest = std::min(nearest, std::abs(found / filter.transmission(frequency * (1 + 5e-4 * shift)) - 1.0));
    INFO(frequency);
    CHECK(nearest < 0.06);
  }
}

TEST_CASE("the via's TDR shows Cohn's coupled striplines, and then a two-wire line") {
  const auto results = solve_example("differential_via.toml");
  const auto& outputs = results["outputs"];
  const double filled = vacuum_impedance / std::sqrt(3.6);
  const double k = std::tanh(pi * 0.28 / 1.2) / std::tanh(pi * 0.7 / 1.2);
  CHECK_THAT(outputs["line"].get<double>(),
             WithinRel(filled / 2 * std::comp_ellint_1(std::sqrt(1 - k * k)) / std::comp_ellint_1(k), 0.02));
  // The ground vias lower it by 2%, and the step has hardly risen when it leaves the core.
  CHECK_THAT(outputs["via"].get<double>(), WithinRel(filled / pi * std::acosh(0.7 / 0.2), 0.05));
  CHECK(outputs["conversion"].get<double>() < 1e-3);  // The pair is symmetric.
  // At 1 GHz it is a plain delay, along 8 mm of trace and 4.2 mm of via. The bends and ports add or take a tenth.
  const Complex through = entry(results["mixed_mode"], 10, 2, 1);
  CHECK_THAT(std::abs(through), WithinAbs(1, 2e-3));
  CHECK_THAT(-std::arg(through), WithinRel(12.2 * std::sqrt(3.6) * wavenumber_in_mm(1e9), 0.1));
}

TEST_CASE("the filter has its notch where the stub is a quarter wave long") {
  const auto [frequency, transmission] = notch(solve_example("filter.toml")["s_parameters"], 2);
  // The open end and the junction each move the length by a few tenths of a millimetre.
  CHECK_THAT(frequency, WithinRel(speed_of_light / (4 * 9e-3 * std::sqrt(2.85)), 0.05));
  CHECK(transmission < 0.1);
}

TEST_CASE("the cavity has the modes that its comment gives") {
  const auto modes = solve_example("cavity.toml")["modes"];
  const Mode expected[] = {{3.3116e9, 386.9}, {4.0210e9, 469.8}, {4.3099e9, 503.5}};
  REQUIRE(modes.size() == 3);
  for (int i = 0; i < 3; ++i) {
    // At 20 cells a wavelength, the grid slows a wave by less than 0.4%.
    CHECK_THAT(modes[i]["frequency"].get<double>(), WithinRel(expected[i].frequency, 0.004));
    CHECK_THAT(modes[i]["q"].get<double>(), WithinRel(*expected[i].q, 0.01));
  }
}

TEST_CASE("the capacitor has a little more than its plates alone would, by either method") {
  const double plates = 10 * vacuum_permittivity * 0.1, by_mesh = solve_example("capacitor.toml")["outputs"]["between"];
  // Kirchhoff's fringe of a disc of equal area in air adds about a quarter of the capacitance without the ceramic.
  CHECK_THAT(by_mesh, WithinRel(1.025 * plates, 0.01));
  const double by_grid = solve_example("capacitor.toml", "--method grid")["outputs"]["between"];
  CHECK_THAT(by_grid, WithinRel(by_mesh, 0.02));
}

TEST_CASE("the heat sink sheds its power through its whole area") {
  const auto results = solve_example("heat_sink.toml");
  const double area = (2 * 40 * 40 - 10 * 10 + 4 * 40 * 4 + 6 * 2 * (40 + 1.5) * 25) * 1e-6;
  CHECK_THAT(results["heat_flows"]["air"].get<double>(), WithinRel(-8, 1e-6));
  // The fins have most of that area, and an efficiency of 98%.
  CHECK_THAT(results["temperatures"]["fins"]["mean"].get<double>() - 298.15, WithinRel(8 / (20 * area), 0.02));
}

TEST_CASE("the bracket bends as a beam does") {
  const auto results = solve_example("bracket.toml");
  CHECK_THAT(results["reactions"]["wall"][2].get<double>(), WithinRel(200, 1e-6));
  // In so wide a beam the stress varies by a few percent across the width.
  CHECK_THAT(results["outputs"]["bending"].get<double>(), WithinRel(40e6, 0.04));
}

TEST_CASE("the tuning fork rings a little below a clamped prong") {
  const double clamped = 0.1615 * 4e-3 * std::sqrt(210e9 / 7850) / (0.085 * 0.085);
  const double note = solve_example("tuning_fork.toml")["outputs"]["note"];
  CHECK(note < clamped);
  CHECK(note > clamped * std::pow(85.0 / (85 + 4), 2));  // The yoke gives less than one more thickness of prong would.
}
