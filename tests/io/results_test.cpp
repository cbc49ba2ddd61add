// The writers of results, on a network whose every entry says where it belongs.
#include "fieldfare/io/json/results.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "fieldfare/io/csv/radiation_tables.hpp"
#include "fieldfare/io/csv/tables.hpp"
#include "fieldfare/io/labels.hpp"
#include "fieldfare/io/report/page.hpp"
#include "fieldfare/io/report/plot.hpp"
#include "fieldfare/io/report/views.hpp"
#include "fieldfare/io/touchstone/writer.hpp"
#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

/// At 1 and 2 GHz, S21 is 21 + j and 21 + 2j.
SParameters numbered_network(const std::vector<double>& impedances, std::optional<std::size_t> silent_port = {}) {
  SParameters network{.frequencies = {1e9, 2e9}};
  const std::size_t count = impedances.size();
  for (std::size_t port = 1; port <= count; ++port) network.ports.push_back('p' + std::to_string(port));
  for (const double frequency : network.frequencies) {
    network.impedances.insert(network.impedances.end(), impedances.begin(), impedances.end());
    for (std::size_t to = 1; to <= count; ++to) {
      for (std::size_t from = 1; from <= count; ++from) {
        network.values.emplace_back(from == silent_port ? NAN : 10.0 * to + from, frequency / 1e9);
      }
    }
  }
  return network;
}

/// A short dipole along z, whose directivity is the number of the frequency.
FarField dipole_field(const std::string& name, const std::string& excitation, int frequencies) {
  FarField field{name, excitation, {}, {0, pi / 2, pi}, {0, pi / 2, pi, 1.5 * pi, 2 * pi}};
  for (int f = 1; f <= frequencies; ++f) {
    field.frequencies.push_back(f * 1e9);
    Pattern& pattern = field.patterns.emplace_back(
        Pattern{.e_phi = std::vector<Complex>(15), .peak_field = 2, .directivity = 1.0 * f, .gain = 0.1});
    for (const double theta : field.theta) pattern.e_theta.insert(pattern.e_theta.end(), 5, theta == pi / 2 ? 2 : 0);
  }
  return field;
}

using Rows = std::vector<std::vector<double>>;

Rows data_rows(const std::string& touchstone) {
  Rows rows;
  std::istringstream lines(touchstone);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    const std::vector<double> numbers{std::istream_iterator<double>(words), {}};
    if (!numbers.empty()) rows.push_back(numbers);
  }
  return rows;
}

}  // namespace

TEST_CASE("Touchstone has two ports by columns, and more by rows of four") {
  const auto rows = [](std::size_t ports) {
    return data_rows(io::touchstone::format_network(numbered_network(std::vector<double>(ports, 50)), true));
  };
  CHECK(rows(1) == Rows{{1e9, 11, 1}, {2e9, 11, 2}});
  CHECK(rows(2) == Rows{{1e9, 11, 1, 21, 1, 12, 1, 22, 1}, {2e9, 11, 2, 21, 2, 12, 2, 22, 2}});
  const Rows five = rows(5);
  REQUIRE(five.size() == 20);
  CHECK(Rows(five.begin(), five.begin() + 3) ==
        Rows{{1e9, 11, 1, 12, 1, 13, 1, 14, 1}, {15, 1}, {21, 1, 22, 1, 23, 1, 24, 1}});
}

TEST_CASE("Touchstone states each port's reference") {
  CHECK_THAT(io::touchstone::format_network(numbered_network({75, 75}), true),
             says("\n# Hz S RI R 75\n") && !says("[Version]") && !says("NOT CONVERGED"));
  CHECK_THAT(io::touchstone::format_network(numbered_network({50, 100}), false),
             says("[Version] 2.0\n") && says("[Reference] 50 100\n") && says("Order] 21_12\n") && says("[End]") &&
                 says("NOT CONVERGED"));
}

TEST_CASE("a port that was not excited gets no invented values") {
  const SParameters network = numbered_network({50, 75, 50}, 2);
  const std::string touchstone = io::touchstone::format_network(network, true);
  CHECK(io::touchstone::extension(network) == ".s2p");
  CHECK(data_rows(touchstone).front() == std::vector<double>{1e9, 11, 1, 31, 1, 13, 1, 33, 1});
  CHECK_THAT(touchstone, says("\"p2\", which ends in 75 ohm") && says("Port[2] = p3"));
  CHECK_THAT(io::csv::format_s_parameters(network), says("S21 (dB)") && !says("S12"));

  const auto json = nlohmann::json::parse(io::json::format_results({}, {.s_parameters = network}))["s_parameters"];
  CHECK(json["real"][1][2][0] == 31);
  CHECK(json["imag"][1][2][0] == 2);
  CHECK(json["real"][1][0][1].is_null());
  CHECK(json["imag"][1][0][1].is_null());
  CHECK(json["impedances"]["real"][1][1] == 75);
}

TEST_CASE("results.json has a key only where it applies") {
  Model model;
  model.monitors = {{.name = "spot", .frequencies = {1e9}}, {.name = "time only"}};
  const auto trace = [](const char* excitation, Complex value) {
    return Trace{.name = "spot",
                 .channels = {{.name = "Ez", .spectrum = {value}}},
                 .frequencies = {1e9},
                 .excitation = excitation};
  };
  const Results results{.modes = std::vector<Mode>{{1e9, 50}, {2e9}},
                        .traces = {trace("in", {1, 2}), {.name = "time only"}, trace("out", {3, 4})},
                        .warnings = {{"code", "a name in Latin-1: \xe9"}}};
  const auto json = nlohmann::json::parse(io::json::format_results(model, results));
  CHECK(json["modes"] == R"([{"frequency": 1e9, "q": 50}, {"frequency": 2e9, "q": null}])"_json);
  CHECK(json["monitors"] == R"({"spot": {"frequencies": [1e9], "Ez": {"real": [[1], [3]], "imag": [[2], [4]]}}})"_json);
  CHECK(json["warnings"][0]["code"] == "code");
  CHECK_FALSE(json.contains("s_parameters"));
  CHECK_FALSE(json["run"].contains("error_estimate"));
}

TEST_CASE("far-field figures are listed by excitation and frequency") {
  const Results results{.far_fields = {dipole_field("=far", "in", 2), dipole_field("=far", "out", 2)},
                        .outputs = {{"match", -3}, {"lost", NAN}}};
  const auto json = nlohmann::json::parse(io::json::format_results({}, results));
  CHECK(json["monitors"]["=far"]["directivity"] == R"([[1, 2], [1, 2]])"_json);
  CHECK(json["monitors"]["=far"]["excitations"] == R"(["in", "out"])"_json);
  CHECK_FALSE(json["monitors"]["=far"].contains("backscatter"));
  CHECK(json["outputs"] == R"({"match": -3, "lost": null})"_json);
  CHECK_THAT(
      io::csv::format_patterns({}, results.far_fields),
      says("directivity (dBi),gain (dBi),axial_ratio (dB)\n") && says("\n'=far,out,1e+09,90,270,2,0,0,0,0,-10,60\n"));
}

TEST_CASE("mixed-mode entries are named by mode and pair") {
  const SParameters mixed{.ports = {"a:differential", "b:differential", "a:common", "b:common", "alone"}};
  CHECK(io::s_label(mixed, 1, 0) == "Sdd21");
  CHECK(io::s_label(mixed, 3, 0) == "Scd21");
  CHECK(io::s_label(mixed, 4, 2) == "Ssc31");
}

TEST_CASE("a drawing is to scale, and stays small however many shapes there are") {
  Model model;
  model.domain.box = Box{{0, 0, 0}, {1, 1, 1}};
  model.shapes = {{.material = "pec", .geometry = *model.domain.box},
                  {.material = "pec", .geometry = Box{{0, 0, 0}, {0.5, 1, 1}}}};
  // The window is 1.08 m wide, on 247.5 pixels.
  CHECK_THAT(io::report::draw_model(model, model.domain.box.value()),
             says("M9.2 238.3H238.3V9.2H9.2z") && says("M9.2 238.3H123."));
  model.shapes = {
      {.material = "pec", .geometry = Sphere{{}, 0.002}, .repeat = {{200, {0.005, 0, 0}}, {200, {0, 0.005, 0}}}}};
  const std::string drawing = io::report::draw_model(model, model.domain.box.value());
  CHECK(drawing.size() < 600'000);
  CHECK_THAT(drawing, says("more shapes than are drawn"));
}

TEST_CASE("CSV keeps a user's name as text, and each channel's own times") {
  const Trace trace{.name = "=a,\"b\"",
                    .channels = {{.name = "Ex", .interval = 2, .samples = {5, 6}},
                                 {.name = "Hy", .first_time = 1, .interval = 2, .samples = {7}}}};
  CHECK(io::csv::format_traces({trace}) ==
        R"csv("time of Ex at =a,""b"" (s)","Ex at =a,""b"" (V/m)","time of Hy at =a,""b"" (s)","Hy at =a,""b"" (A/m)"
0,5,1,7
2,6,,
)csv");
  CHECK(io::csv::format_modes({{1e9, 50}, {2e9}}) == "mode,frequency (Hz),Q\n1,1e+09,50\n2,2e+09,\n");
}

TEST_CASE("the report puts verdict and warnings first, and keeps a user's text as text") {
  const std::string markup = "<script>&\"";
  Results results{.s_parameters = numbered_network({50, 50}),
                  .traces = {{.name = markup, .channels = {{.name = "voltage", .interval = 1e-12, .samples = {0, 0}}}}},
                  .warnings = {{"code", markup}}};
  results.s_parameters->ports[0] = markup;
  results.far_fields = {dipole_field(markup, markup, 7)};
  results.fluxes = {{markup, markup, {1e9}, {1}}};
  results.tdrs = {{markup, markup, 1e-10, {0, 1e-9}, {50, 60}}};
  results.outputs = {{markup, 1}};
  results.grid = {.lines = {{{0, 1}, {0, 1}, {0, 1}}}};
  Model model{.title = markup, .materials = {{markup, {}}}, .shapes = {{markup, markup, Box{}}}, .ports = {{markup}}};
  model.domain.box = Box{{0, 0, 0}, {1, 1, 1}};
  const std::string page = io::report::format_page(model, results, markup);
  CHECK_THAT(page, !says("<script") && !says("http") && !says("nan") && says("S21") && says("Frequency (GHz)"));
  CHECK(page.find("Not converged") < page.find("Warning:"));
  CHECK(page.find("Warning:") < page.find("<figure"));
}

TEST_CASE("a plot of a million points is small and keeps a notch one point wide") {
  io::report::Curve curve{.y = std::vector<double>(1'000'000)};
  for (std::size_t i = 0; i < curve.y.size(); ++i) curve.x.push_back(i);
  curve.y[123'457] = -HUGE_VAL;
  const std::string figure = io::report::draw({.curves = {curve}, .y_floor = -40});
  CHECK(figure.size() < 30'000);
  CHECK_THAT(figure, says(">-40<"));
}
