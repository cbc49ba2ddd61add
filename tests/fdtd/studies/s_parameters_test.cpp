#include "fdtd/studies/models.hpp"

namespace fieldfare::testing {
namespace {

/// The largest distance over the band of one entry from its exact value, a function of angular frequency.
template <class Exact>
double error_of(const Results& results, std::size_t to, std::size_t from, Exact exact) {
  const SParameters& network = *results.s_parameters;
  double error = 0;
  for (std::size_t f = 0; f < network.frequencies.size(); ++f) {
    const double distance =
        std::abs(network.values[network.index(f, to, from)] - exact(2 * pi * network.frequencies[f]));
    if (!(distance <= error)) error = distance;
  }
  return error;
}

Complex delay(double omega, double length) { return std::polar(1.0, -omega * length / speed_of_light); }

// The study's tolerance of 1e-3, and as much for the dispersion of cells of 1 mm up to 2 GHz.
constexpr double allowed = 2e-3;

TEST_CASE("a matched line is matched, from 0 Hz up") {
  const Results results = solve(plate_line(0.1, 100), GENERATE(from_range(available_devices())));
  CHECK(results.run.converged);
  CHECK(results.warnings.empty());
  for (const std::size_t port : {0, 1}) {
    CHECK(error_of(results, port, port, [](double) { return 0.0; }) < allowed);
    CHECK(error_of(results, 1 - port, port, [](double omega) { return delay(omega, 0.1); }) < allowed);
  }
}

TEST_CASE("ports of 50 and 100 ohms give power waves") {
  Model model = plate_line(0.05, 50);
  model.ports[1].impedance = 100;
  model.study.frequencies = GENERATE(std::vector{1e9}, std::vector{1e3, 1e6, 2e9});
  const Results results = solve(model);
  CHECK(error_of(results, 0, 0, [](double omega) { return delay(omega, 0.1) / 3.0; }) < allowed);
  CHECK(error_of(results, 1, 1, [](double) { return -1.0 / 3; }) < allowed);
  CHECK(error_of(results, 1, 0, [](double omega) { return delay(omega, 0.05) * std::sqrt(8.0) / 3.0; }) < allowed);
}

TEST_CASE("a pulse on a long line is waited for, and an unexcited port's column stays unknown") {
  Model model = plate_line(3, 3000);
  model.study.frequencies = {0, 0.25e9, 0.5e9};
  model.ports[1].excite = false;
  model.ports[1].impedance = 60;
  const Results results = solve(model);
  CHECK(error_of(results, 0, 0, [](double omega) { return delay(omega, 6) / 11.0; }) < allowed);
  CHECK(std::isnan(results.s_parameters->values[results.s_parameters->index(0, 0, 1)].real()));
}

TEST_CASE("a shunt capacitor has its known response, however slowly it discharges") {
  Model model = plate_line(0.02, 20);
  const double capacitance = GENERATE(2e-12, 1e-9);
  Box across = model.ports[0].box;
  across.from[0] = across.to[0] = 0.01;
  model.elements = {{.name = "C", .box = across, .capacitance = capacitance}};
  const Results results = solve(model);
  const double error =
      error_of(results, 1, 0, [&](double omega) { return delay(omega, 0.02) / Complex(1, omega * capacitance * 25); });
  CHECK(results.run.converged);
  CHECK(error < allowed);
}

TEST_CASE("a series resistor divides the voltage") {
  // A port, two wires and a resistor in a loop of 1 mm, whose reactance is under 0.02 ohms up to 1 MHz.
  Model model = metal_box({4e-3, 4e-3, 4e-3}, {8, 8, 8});
  model.study = {.frequencies = {0, 1e6}};
  const auto upright = [](double x) { return Box{{x, 2e-3, 0}, {x, 2e-3, 1e-3}}; };
  model.ports = {{"in", upright(1e-3)}, {"out", upright(3e-3)}};
  model.elements = {{.name = "R", .box = {{1e-3, 2e-3, 1e-3}, {3e-3, 2e-3, 1e-3}}, .direction = {0}, .resistance = 75}};
  const Results results = solve(model);
  CHECK(error_of(results, 0, 0, [](double) { return 75.0 / 175; }) < allowed);
  CHECK(error_of(results, 1, 0, [](double) { return 100.0 / 175; }) < allowed);
  CHECK(results.grid->steps < 20'000);  // A period at 1 MHz is a million steps.
}

TEST_CASE("a fixed number of steps is kept, and the shortfall is reported") {
  Model model = plate_line(0.02, 20);
  model.ports[0].impedance = model.ports[1].impedance = 5000;
  model.study.steps = GENERATE(70, 3001);
  const Results results = solve(model);
  CHECK(results.grid->steps == 2 * *model.study.steps);
  CHECK_FALSE(results.run.converged);
  CHECK(warns(results, "not-converged"));
}

TEST_CASE("progress only rises, and can stop the run") {
  double done = 0;
  const Results results = fdtd::solve(plate_line(0.02, 20), {Device::cpu(1)}, [&](const fdtd::Progress& progress) {
    CHECK((progress.done >= done && progress.done <= 1));
    done = progress.done;
    return progress.stage == "port 1 of 2";
  });
  CHECK(done >= 0.5);
  CHECK_FALSE(results.run.converged);
  CHECK(warns(results, "stopped"));
}

}  // namespace
}  // namespace fieldfare::testing
