#include "fdtd/studies/models.hpp"
#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"
#include "support/messages.hpp"

namespace fieldfare::testing {
namespace {

Model struck_box() {
  Model model = metal_box({0.05, 0.04, 0.03}, {10, 8, 6});
  model.study = {.kind = StudyKind::transient, .frequencies = {3e9, 7e9}};
  model.dipoles = {{"source", {0.02, 0.015, 0.0125}}};
  model.monitors = {{"listener", {0.03, 0.025, 0.02}}};
  return model;
}

/// A lossy box, driven by a signal of its own.
Model box_with_signal(double conductivity) {
  Model model = metal_box({0.05, 0.04, 0.03}, {10, 8, 6});
  model.study.kind = StudyKind::transient;
  model.materials["filling"].conductivity = {conductivity, conductivity, conductivity};
  model.domain.background = "filling";
  const fdtd::Pulse pulse({3e9, 7e9}, 1e-11);
  model.time_domain.signal = {[=](double time) { return pulse.value(time); }, 1e10,
                              static_cast<double>(pulse.steps()) * 1e-11};
  model.time_domain.sources = {{.region = Box{{0.02, 0.015, 0}, {0.02, 0.015, 0.03}}, .amplitude = {0, 0, 1}}};
  return model;
}

TEST_CASE("a pulse has no area, a peak of 1 and the spectrum it states") {
  const Band band = GENERATE(Band{0, 5e9}, Band{2e9, 2e9}, Band{1e9, 3e9});
  const double timestep = 1e-12;
  const fdtd::Pulse pulse(band, timestep);
  const fdtd::Waveform waveform = pulse.waveform(1);
  double area = 0;
  double peak = 0;
  double energy = 0;
  Complex at_top;
  for (Index step = 0; step <= pulse.steps(); ++step) {
    const double value = waveform(step);
    area += value;
    peak = std::max(peak, value);
    energy += value * value * timestep;
    at_top += value * timestep * std::polar(1.0, -2 * pi * band.to * (static_cast<double>(step) + 0.5) * timestep);
  }
  CHECK_THAT(area, WithinAbs(0, 1e-10));
  CHECK_THAT(peak, WithinAbs(1, 1e-3));
  CHECK_THAT(energy, WithinRel(pulse.energy(), 1e-6));
  CHECK(std::abs(at_top / pulse.spectrum(band.to) - 1.0) < 1e-5);  // The Gaussian is cut at 5e-7.
}

TEST_CASE("a lossless box keeps its energy over 100,000 steps") {
  const Device device = each_device(GENERATE(from_range(available_devices())));
  const Precision precision = GENERATE(Precision::float32, Precision::float64);
  fdtd::Discretisation box = fdtd::discretise(fdtd::resolve(struck_box(), {}), 1);
  box.scheme.probes.clear();
  box.waveforms[box.dipoles[0]] = fdtd::Pulse({3e9, 7e9}, box.scheme.timestep).waveform(1);
  const auto stepper = fdtd::make_stepper(box.scheme, {device, precision});
  stepper->start(box.waveforms);
  // The leapfrog conserves E(n)^2 + H(n - 1/2) H(n + 1/2) exactly. The cells are cubes, so no edge needs a weight.
  const auto energy_after = [&](Index steps) {
    stepper->advance(steps);
    const std::vector<double> now = stepper->snapshot().values;
    stepper->advance(1);
    const std::vector<double> next = stepper->snapshot().values;
    double sum = 0;
    for (std::size_t i = 0; i < now.size(); ++i) sum += now[i] * (i < now.size() / 2 ? now[i] : next[i]);
    return sum;
  };
  const double first = energy_after(1000);
  CHECK(first > 0);
  // Rounding errors add like a random walk: the root of the steps times the precision, with a margin.
  CHECK_THAT(energy_after(100'000), WithinRel(first, precision == Precision::float32 ? 1e-4 : 1e-11));
}

TEST_CASE("a dipole has its known near field") {
  const double frequency = 1e9;
  const double distance = 0.08;
  Model model;
  model.study = {.kind = StudyKind::transient, .frequencies = {frequency}};
  model.grid.max_cell = 0.008;
  model.domain.box = {{-0.048, -0.048, -0.044}, {0.12, 0.048, 0.044}};
  model.dipoles = {{"source", {0, 0, 0}}};
  model.monitors = {{"broadside", {distance, 0, 0}, {frequency}}};
  const Results results = solve(model);
  CHECK(results.run.converged);

  const double k = 2 * pi * frequency / speed_of_light;
  const Complex jkr(0, k * distance);
  const Complex wave = Complex(0, k) * std::exp(-jkr) / (4 * pi * distance);
  const std::vector<Channel>& channels = results.traces.at(0).channels;
  // The grid's own near field differs by about twice (cell / distance)^2.
  CHECK(std::abs(channels[2].spectrum[0] / (-vacuum_impedance * wave * (1.0 + 1.0 / jkr + 1.0 / (jkr * jkr))) - 1.0) <
        0.03);
  CHECK(std::abs(channels[4].spectrum[0] / (wave * (1.0 + 1.0 / jkr)) - 1.0) < 0.03);
}

TEST_CASE("a field monitor has on each node what a point monitor has there") {
  Model model = struck_box();
  model.materials["filling"].conductivity = {0.05, 0.05, 0.05};
  model.domain.background = "filling";
  model.domain.walls[0][1].kind = WallKind::pmc;
  model.grid.lines[1][5] += 0.001;
  const std::vector<double> frequencies{4e9, 6e9};
  const Int3 node = GENERATE(Int3{6, 5, 0}, Int3{10, 4, 0}, Int3{3, 0, 0});
  const Vec3 point{model.grid.lines[0][node[0]], model.grid.lines[1][node[1]], 0.02};
  model.monitors = {{"point", point, frequencies}};
  model.field_monitors = {{"plane", Box{{0, 0, 0.02}, {0.05, 0.04, 0.02}}, frequencies}};
  const Results results = solve(model, GENERATE(from_range(available_devices())));

  REQUIRE(results.field_maps.size() == 2);
  for (const int field : {0, 1}) {
    const FieldMap& map = results.field_maps[field];
    REQUIRE(map.values.size() == std::size_t{2} * 3 * 11 * 9);
    double peak = 0;
    for (const auto value : map.values) peak = std::max<double>(peak, std::abs(value));
    for (int i = 0; i < 6; ++i) {
      const Complex expected = results.traces.at(0).channels[3 * field + i % 3].spectrum[i / 3];
      // They sample at different steps, so what is left when the run stops tells them apart.
      CHECK(std::abs(Complex(map.values[(i * 9 + node[1]) * 11 + node[0]]) - expected) < 1e-4 * peak);
    }
  }
}

TEST_CASE("the ports of a matched line carry 10 V and 0.2 A") {
  Model model = plate_line(0.1, 100);
  model.study.kind = StudyKind::transient;
  model.ports[1].excite = false;
  const Results results = solve(model);
  CHECK(results.run.converged);
  for (const std::size_t port : {0, 1}) {
    // The samples miss the peak by up to 2%.
    CHECK_THAT(std::ranges::max(results.traces[port].channels[0].samples), WithinRel(10, 0.02));
    CHECK_THAT(std::ranges::max(results.traces[port].channels[1].samples), WithinRel(0.2, 0.02));
  }
}

TEST_CASE("fields that never decay end the run with a message") {
  const Results results = solve(struck_box());
  CHECK_FALSE(results.run.converged);
  CHECK(warns(results, "stalled"));
  CHECK(results.grid->steps < 30'000);
}

TEST_CASE("a model's own limits end its run") {
  const double conductivity = 0.002;
  Model model = box_with_signal(conductivity);
  model.study.steps = 1'000'000'000;
  SECTION("by energy") {
    model.time_domain.end_energy = 1e-5;
    const Results results = solve(model);
    CHECK(results.run.converged);
    const double decay_time = std::log(1e5) * vacuum_permittivity / conductivity;
    CHECK_THAT(static_cast<double>(results.grid->steps) * results.grid->timestep, WithinRel(decay_time, 0.1));
  }
  SECTION("by time") {
    model.time_domain.end_time = 5e-9;
    const Results results = solve(model);
    CHECK(results.grid->steps == static_cast<Index>(std::ceil(5e-9 / results.grid->timestep)));
    CHECK(warns(results, "not-converged"));
  }
  SECTION("when a sinusoid has settled") {
    model.time_domain.signal = {[](double time) { return std::sin(2 * pi * 4e9 * time); }, 4e9, std::nullopt, 1 / 4e9};
    model.time_domain.end_energy = 1e-4;
    const Results results = solve(model);
    CHECK(results.run.converged);
    CHECK(results.grid->steps < 50'000);
  }
  SECTION("when an endless signal has fallen silent") {
    model.time_domain.signal->duration.reset();
    model.time_domain.end_energy = 1e-5;
    CHECK(solve(model).grid->steps < 10'000);
  }
}

TEST_CASE("a diverging run says where") {
  Model model = box_with_signal(0);
  model.study.steps = GENERATE(60, 100'000);
  SECTION("from too long a timestep") { model.time_domain.timestep = 1.5e-11; }
  SECTION("from slow gain") {
    model.materials["filling"].conductivity.fill(-1e-3);
    model.study.steps = 10'000;
  }
  CHECK_THROWS_AS(solve(model), SolveError);
  CHECK_THROWS_WITH(solve(model), says("strongest at ("));
}

}  // namespace
}  // namespace fieldfare::testing
