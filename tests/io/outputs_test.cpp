#include "fieldfare/io/outputs/outputs.hpp"

#include <cmath>

#include "fieldfare/io/toml/reader.hpp"
#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

const std::string two_ports = R"(parameters = { f0 = "2 GHz", s = 3 }
study = { kind = "s-parameters", frequencies = { from = 1e9, to = 3e9, points = 201 } }
ports = [{ name = "in", box = { from = [0, 0, 0], to = [0, 0, 1] }, direction = "z" },
         { name = "out", box = { from = [1, 0, 0], to = [1, 0, 1] }, direction = "z", excite = false }]
monitors = [{ kind = "far-field", name = "pattern" }]
[outputs]
)";

Model with_output(const std::string& expression, const std::string& before = "") {
  return io::toml::parse_model(two_ports + before + "figure = \"" + expression + '"', "a.toml");
}

constexpr double resonance = 2.0033e9, reactance = 500, resistance = 60, delay = 1e-9;

/// A series resonator is seen at the first port, and a delay leads to the second. The pattern is a short dipole's.
Results resonator(const Model& model) {
  SParameters network{.frequencies = model.study.frequencies, .ports = {"in", "out"}};
  for (const double f : network.frequencies) {
    const Complex impedance(resistance, reactance * (f / resonance - resonance / f));
    network.values.insert(network.values.end(),
                          {(impedance - 50.0) / (impedance + 50.0), NAN, std::polar(0.1, -2 * pi * f * delay), NAN});
    network.impedances.insert(network.impedances.end(), 2, 50);
  }
  const Pattern pattern{
      .e_theta = {0, 0, 1, 1, 0, 0}, .e_phi = std::vector<Complex>(6), .peak_field = 1, .directivity = 1.5, .gain = 1};
  return {.s_parameters = network, .far_fields = {{"pattern", "in", {2e9}, {0, pi / 2, pi}, {0, 2 * pi}, {pattern}}}};
}

}  // namespace

TEST_CASE("outputs agree with the circuit, between the frequencies that were solved") {
  // |S11|^2 = 0.1 where the reactance is X, and f / f0 - f0 / f = +-X / 500 at two frequencies f0 X / 500 apart.
  const double edge = std::sqrt((0.1 * 110 * 110 - 10 * 10) / 0.9) / reactance;
  const auto [expression, expected] = GENERATE_COPY(table<std::string, double>({
      {"db(s(1, 1, 2.0033 GHz))", 20 * std::log10(10.0 / 110)},
      {"min(db(s('in', in)))", 20 * std::log10(10.0 / 110)},
      {"argmin(abs(s(1, 1)))", resonance},
      {"vswr(s(1, 1, argmin(db(s(1, 1)))))", 1.2},
      {"crossing(imag(zin(1)), 0)", resonance},
      {"real(zin(1, f0 + 5 MHz))", resistance},
      {"width_below(db(s(1, 1)), -10)", resonance * edge},
      {"argmax(db(s(1, 1)), 1.955 GHz, f0)", 1.955e9},
      {"phase(s(2, 1, 1.125e9))", -45},
      {"group_delay(2, 1, 2.345e9)", delay},
      {"mean(abs(s(2, 1))) * s", 0.3},
      {"db(directivity())", 10 * std::log10(1.5)},
      {"gain('pattern', 'in', f0, 45 deg, 10 deg)", 0.5},
      {"-2^2 + hypot(3, 4) * if(max(1, 2) > 1, abs(3 + 4*j), 0)", 21},
  }));
  CAPTURE(expression);
  const Model model = with_output(expression);
  Results results = resonator(model);
  CHECK(io::outputs::evaluate(model, results).empty());
  // The resonance is 44 samples wide, so a cubic is good to about 1e-5; a derivative loses a factor of ten.
  CHECK_THAT(results.outputs.at(0).second, WithinRel(expected, 1e-4));
}

TEST_CASE("a mistake in an output is found when the model is read") {
  const auto [expression, advice] = GENERATE(table<std::string, std::string>({
      {"s(1, 1, 2e9)", "Take db, abs"},
      {"db(s(1, 1))", "it is a curve"},
      {"db(s(1, 1, 2.45))", "only from 1 GHz to 3 GHz"},
      {"db(s(3, 1, 2e9))", "numbered from 1 to 2"},
      {"db(s(1, 2, 2e9))", "\"out\" is not excited"},
      {"db(s('inn', 1, 2e9))", "Did you mean \"in\"?"},
      {"db(s(1, 1, F0))", "Did you mean \"f0\"?"},
      {"dB(s(1, 1, f0))", "Did you mean \"db\"?"},
      {"db(s(1, 1, f0)", "at the end"},
      {"db(s(1))", "s(to, from[, frequency])"},
      {"abs(z(1, 1, f0))", "every port to be excited"},
      {"min(s(1, 1))", "no order"},
      {"db(sdd(1, 1, f0))", "no pair"},
      {"mode_q(1)", "only resonances and vibration"},
      {"gain(2.1 GHz)", "only at 2 GHz"},
      {"gain(f0, 30, 0)", "with their unit"},
      {"backscatter()", "scattering study"},
      {"1 / 0", "not a finite number"},
      {std::string(3000, '('), "longer than"},
  }));
  const std::string text = expression;
  CHECK_THAT(refusal([&] { with_output(text); }), says("a.toml:7: outputs.figure: ") && says(advice));
}

TEST_CASE("an output that the results cannot give has a warning, and spoils no other") {
  const Model model = with_output("2 * best",
                                  "never = \"crossing(db(s(1, 1)), -90)\"\nbest = \"argmin(db(s(1, 1)))\"\n"
                                  "outside = \"gain(best)\"\n");
  Results results = resonator(model);
  const std::vector<Warning> warnings = io::outputs::evaluate(model, results);
  REQUIRE(warnings.size() == 2);
  CHECK_THAT(warnings[1].message, says("outputs.outside") && says("only at 2 GHz"));
  CHECK(std::isnan(results.outputs[0].second));
  CHECK_THAT(results.outputs.at(3).second, WithinRel(2 * resonance, 1e-5));
}

TEST_CASE("reading between frequencies that lie far apart has a warning") {
  Model model = with_output("abs(s(1, 1, 1.9e9))");
  model.study.frequencies = {1e9, 1.5e9, 2e9, 3e9};
  Results results = resonator(model);
  CHECK(io::outputs::evaluate(model, results).at(0).code == "output-interpolated");
}
