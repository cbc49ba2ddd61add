#include <chrono>
#include <ranges>
#include <thread>

#include "fdtd/studies/models.hpp"

namespace fieldfare::testing {
namespace {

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

TEST_CASE("a capacitor, a choke and a resonator that settle in microseconds are right from 0 Hz") {
  Model model = plate_line(0.02, 20);
  model.study.frequencies = {0, 1e4, 1e5, 1e6, 5e6, 1e7, 1e8, 2e9};
  model.ports[1].excite = GENERATE(false, true);
  Box across = model.ports[0].box;
  across.from[0] = across.to[0] = 0.01;
  const Element element =
      GENERATE(Element{.capacitance = 1e-7}, Element{.resistance = 100, .inductance = 1e-4},
               Element{.resistance = 1, .capacitance = 1e-9, .inductance = 1e-6, .topology = Topology::series});
  model.elements.emplace_back(element).box = across;
  const auto through = [&](double omega) {
    const Complex rate(0, std::max(omega, 1e-3));
    const Complex admittance = element.topology == Topology::series ? 1.0 / (1.0 + rate * 1e-6 + 1e9 / rate)
                               : element.inductance                 ? 0.01 + 1e4 / rate
                                                                    : rate * 1e-7;
    return delay(omega, 0.02) / (1.0 + 25.0 * admittance);
  };
  const Results results = solve(model);
  CHECK(results.warnings.empty());
  CHECK(results.s_parameters->ports.size() == 2);
  CHECK(error_of(results, 1, 0, through) < allowed);
  CHECK(results.grid->steps < 10'000);

  // The line beyond the element carries S21 times the incident wave, which is 10 V for 1 W.
  model.monitors = {{.name = "field", .at = {0.015, across.to[1] / 2, 0.5e-3}, .frequencies = {1e5, 5e6, 1e8}}};
  const Results watched = solve(model);
  CHECK(error_of(watched, 1, 0, through) < allowed);
  const Trace& trace = watched.traces.at(0);
  const Channel& field = *std::ranges::find(trace.channels, "Ez", &Channel::name);
  for (const auto& [frequency, phasor] : std::views::zip(trace.frequencies, field.spectrum)) {
    const double omega = 2 * pi * frequency;
    CHECK(std::abs(phasor * -1e-3 / 10.0 - through(omega) / delay(omega, 0.005)) < allowed);
  }
  CHECK(field.samples.empty());
  CHECK(warns(watched, "slow-element"));
}

TEST_CASE("ports and elements of two parts feed and load a strip between two grounds") {
  // Each half is a line of 100 ohms.
  Model model = plate_line(0.02, 20, 100);
  const double width = model.grid.lines[1].back();
  model.grid.lines[2] = evenly(-1e-3, 1e-3, 4);
  model.shapes = {{.material = "pec", .geometry = Box{{0, 0, 0}, {0.02, width, 0}}}};
  const auto both_gaps = [&](double x) {
    return std::vector<Gap>{{{{x, 0, -1e-3}, {x, width, 0}}, {2, 1}}, {{{x, 0, 0}, {x, width, 1e-3}}, {2, -1}}};
  };
  model.ports = {{.name = "in", .parts = both_gaps(0)}, {.name = "out", .parts = both_gaps(0.02)}};
  const double capacitance = GENERATE(2e-12, 1e-7);
  model.elements = {{.resistance = 80, .capacitance = capacitance, .parts = both_gaps(0.01)}};
  const Results results = solve(model);
  const auto through = [&](double omega) { return 1.0 / Complex(1 + 25.0 / 80, 25 * omega * capacitance); };
  CHECK(results.warnings.empty());
  CHECK(error_of(results, 1, 0, [&](double omega) { return delay(omega, 0.02) * through(omega); }) < allowed);
  CHECK(error_of(results, 0, 0, [&](double omega) { return delay(omega, 0.02) * (through(omega) - 1.0); }) < allowed);

  model.elements.clear();
  model.ports[0].parts[1].direction.sign = 1;
  CHECK(warns(solve(model), "port-parts-opposed"));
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
  model.study.steps = GENERATE(70, 401);
  const Results results = solve(model);
  CHECK(results.grid->steps == 2 * *model.study.steps);
  CHECK_FALSE(results.run.converged);
  CHECK(warns(results, "not-converged"));
}

TEST_CASE("progress only rises, and can stop the run") {
  double done = 0;
  const Results results = fdtd::solve(plate_line(0.02, 20), {Device::cpu(1)}, [&](const Progress& progress) {
    CHECK((progress.done >= done && progress.done <= 1));
    done = progress.done;
    return progress.stage == "port 1 of 2";
  });
  CHECK(done >= 0.5);
  CHECK_FALSE(results.run.converged);
  CHECK(warns(results, "stopped"));
}

/// A resonator: 75 mm of line between two shunt capacitors. At 2 GHz its Q is about 200 for 25 pF.
Model resonator(double capacitance) {
  Model model = plate_line(0.085, 85);
  model.study.frequencies = evenly(1.9e9, 2.3e9, 200);
  model.ports[1].excite = false;
  for (const double x : {0.005, 0.08}) {
    Box across = model.ports[0].box;
    across.from[0] = across.to[0] = x;
    model.elements.push_back({.name = "C", .box = across, .capacitance = capacitance});
  }
  return model;
}

TEST_CASE("ringing is extrapolated, and the error that is reported covers the true one") {
  Model model = resonator(GENERATE(12e-12, 25e-12, 60e-12));
  const Results quick = solve(model);
  model.study.steps = 8 * quick.grid->steps;
  const SParameters settled = *solve(model).s_parameters;
  double error = 0;
  for (std::size_t f = 0; f < settled.frequencies.size(); ++f) {
    for (const std::size_t to : {0, 1}) {
      const std::size_t entry = settled.index(f, to, 0);
      error = std::max(error, std::abs(quick.s_parameters->values[entry] - settled.values[entry]));
    }
  }
  CHECK(quick.run.converged);
  CHECK(error < *quick.run.error_estimate + 1e-4);  // The rounding of single precision, times Q.

  // Without extrapolation the fields would have to decay for ln(1000) = 7 time constants.
  const double susceptance = 2 * pi * 2.05e9 * *model.elements[0].capacitance * 50;
  const double time_constant = susceptance * susceptance / 4 * 0.075 / speed_of_light;
  if (susceptance > 15) CHECK(static_cast<double>(quick.grid->steps) * quick.grid->timestep < 1.5 * time_constant);
}

TEST_CASE("a run ends at the same step with the same bits, however long it takes") {
  const Model model = resonator(12e-12);
  const Results first = solve(model);
  const Results slow = fdtd::solve(model, {Device::cpu(2)}, [](const Progress&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return true;
  });
  CHECK(slow.grid->steps == first.grid->steps);
  CHECK(slow.s_parameters->values[0] == first.s_parameters->values[0]);
}

TEST_CASE("a coil has its resistance, though its slow tail holds almost none of the energy") {
  Model model = plate_line(0.002, 2);
  model.elements = {
      {.name = "coil", .box = model.ports[1].box, .resistance = 5, .inductance = 2e-6, .topology = Topology::series}};
  model.ports.pop_back();
  model.study.frequencies = {1e5, 1e6, 2e9};
  const Results results = solve(model);
  // An error of 1e-3 in S is 0.03 ohms here.
  CHECK_THAT(results.z_parameters->values[0].real(), WithinAbs(5, 0.04));
  CHECK_THAT(results.z_parameters->values[1].imag(), WithinAbs(2 * pi * 1e6 * 2e-6, 0.04));
}

TEST_CASE("a loop of real metal has its resistance at each frequency, though that is less than the tolerance of S") {
  constexpr double conductivity = 2e5;
  Model model = plate_line(0.02, 10);
  model.materials["metal"].conductivity.fill(conductivity);
  model.domain.walls[2].fill({.kind = WallKind::metal, .material = "metal"});
  model.domain.walls[0][1] = {WallKind::pec};
  model.ports.pop_back();
  model.study.frequencies = {2e6, 10e6, 50e6};
  const Results results = solve(model);
  CHECK(results.run.converged);
  for (std::size_t f = 0; f < 3; ++f) {
    const double per_square = std::sqrt(pi * model.study.frequencies[f] * vacuum_permeability / conductivity);
    // The fit of the skin effect may be off by 3%, and stopping by 2%.
    CHECK_THAT(results.z_parameters->values[f].real(),
               WithinRel(2 * per_square * 0.02 / model.ports[0].box.to[1], 0.05));
  }
}

TEST_CASE("energy that is trapped outside the band does not keep a run going") {
  // Behind the capacitor lies a resonator with a Q of over 100,000, at 2 GHz.
  Model model = resonator(500e-12);
  model.study.frequencies = evenly(1e9, 1.8e9, 8);
  const Results results = solve(model);
  CHECK(results.run.converged);
  CHECK(results.grid->steps < 20'000);
}

TEST_CASE("a step sees the impedance of each stretch of a line at its time") {
  // From 30 to 90 mm a permittivity of 4 halves the impedance. The port's band begins far from 0 Hz.
  Model model = plate_line(0.15, 150);
  model.study.frequencies = {9e9, 10e9};
  model.materials["filling"].permittivity = {4, 4, 4};
  model.shapes = {{.material = "filling", .geometry = Box{{0.03, 0, 0}, {0.09, 1, 1}}}};
  model.tdr_monitors = {{.name = "tdr", .port = "in", .rise_time = GENERATE(std::optional<double>{}, 80e-12)}};
  const Tdr tdr = solve(model).tdrs.at(0);
  const auto at = [&](double air_length) {
    return tdr.impedances.at(std::ranges::lower_bound(tdr.times, 2 * air_length / speed_of_light) - tdr.times.begin());
  };
  CHECK_THAT(at(0), WithinRel(50, 3e-3));
  CHECK_THAT(at(0.09), WithinRel(25, 3e-3));
  // The second echo passes the first junction twice: -1/3 + 8/27.
  CHECK_THAT(at(0.21), WithinRel(50 * 26.0 / 28, 3e-3));
  const auto half_way = std::ranges::find_if(tdr.impedances, [](double ohms) { return ohms < 50 * 5.0 / 7; });
  CHECK_THAT(tdr.times[half_way - tdr.impedances.begin()], WithinAbs(0.06 / speed_of_light, tdr.rise_time / 7));
}

}  // namespace
}  // namespace fieldfare::testing
