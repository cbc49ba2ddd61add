#include "fdtd/radiation/mie.hpp"
#include "fdtd/radiation/open_models.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

/// The largest distance of a monitor's E from the sum of plane waves, at one of its frequencies.
double error_against(const std::vector<PlaneWave>& waves, const Trace& trace, const Vec3& at, std::size_t f,
                     double index = 1) {
  const double k = 2 * pi * trace.frequencies[f] * index / speed_of_light;
  double error = 0;
  for (int axis = 0; axis < 3; ++axis) {
    Complex expected;
    for (const auto& wave : waves) {
      const auto [x, y, z] = wave.direction;
      expected += wave.polarization[axis] * std::polar(1.0, -k * (x * at[0] + y * at[1] + z * at[2]));
    }
    error = std::max(error, std::abs(trace.channels[axis].spectrum[f] - expected));
  }
  return error;
}

Model empty_graded_box(unsigned seed, const PlaneWave& wave, const Vec3& probe) {
  std::mt19937 random(seed);
  Model model = open_cube(StudyKind::scattering, 2);
  for (std::vector<double>& lines : model.grid.lines) lines = graded_lines(random);
  model.plane_waves = {wave};
  model.monitors = {{"inside", probe, model.study.frequencies}};
  return model;
}

/// The strongest far field of an empty box, against the beam that its cross-section would send if it leaked whole.
double leak(const Results& results, std::size_t f) {
  const double area = std::pow(12 * cell, 2);
  return results.far_fields[0].patterns[f].peak_field * speed_of_light / (area * results.far_fields[0].frequencies[f]);
}

Model sphere(std::optional<double> permittivity, const std::vector<double>& sizes) {
  const double radius = 0.03;
  Model model;
  model.study.kind = StudyKind::scattering;
  for (const double ka : sizes) model.study.frequencies.push_back(ka * speed_of_light / (2 * pi * radius));
  model.materials["glass"].permittivity.fill(permittivity.value_or(1));
  model.shapes = {{"ball", permittivity ? "glass" : "pec", Sphere{{}, radius}}};
  model.plane_waves = {{"wave"}};
  return model;
}

/// On the grid that the whole model would get, for a wave along z with E along x.
Model quarter(const Model& whole) {
  Model model = fdtd::resolve(whole, {});
  halve(model, 0, WallKind::pec);
  halve(model, 1, WallKind::pmc);
  return model;
}

/// One period of a layer from z = 0 to 20 mm.
Model slab(WallKind across_field, WallKind along_field) {
  Model model = open_cube(StudyKind::scattering, 2);
  model.study.frequencies = evenly(top / 5, top, 8);
  model.grid.lines[2] = evenly(-0.02, 0.04, 60);
  model.domain.walls[0] = {Wall{across_field}, Wall{across_field}};
  model.domain.walls[1] = {Wall{along_field}, Wall{along_field}};
  model.materials["glass"].permittivity = {4, 4, 4};
  model.shapes = {{"slab", "glass", Box{{-cell, -cell, 0}, {cell, cell, 0.02}}}};
  model.plane_waves = {{"wave"}};
  model.flux_monitors = {{"before", {{-cell, -cell, -0.01}, {cell, cell, -0.01}}},
                         {"behind", {{-cell, -cell, 0.03}, {cell, cell, 0.03}}}};
  return model;
}

constexpr double slab_watts = 4 * cell * cell / (2 * vacuum_impedance);

}  // namespace

TEST_CASE("a wave along an axis does not leak from its box on a graded grid") {
  const int axis = GENERATE(0, 1, 2);
  PlaneWave wave{"wave", {}, {}};
  wave.direction[axis] = axis == 1 ? -1 : 1;
  wave.polarization[next_axis(axis)] = 0.6;
  wave.polarization[next_axis(axis, 2)] = -0.8;
  const Vec3 probe{0.004, -0.003, 0.002};
  Model model = empty_graded_box(axis, wave, probe);
  const double index = axis == 2 ? 1.5 : 1;
  model.materials["oil"] = {.permittivity = {1.8, 1.8, 1.8}, .permeability = {1.25, 1.25, 1.25}};
  if (axis == 2) model.domain.background = "oil";
  for (double& frequency : model.study.frequencies) frequency /= index;
  model.monitors[0].frequencies = model.study.frequencies;

  const Results results = solve(model, available_devices().back());

  CHECK(results.run.converged);
  for (const std::size_t f : {0, 1}) {
    CHECK(leak(results, f) < 1e-5);  // Single precision.
    // The grid's phase lags by up to 0.4% over the 2 radians from the face.
    CHECK(error_against({wave}, trace_of(results, "inside"), probe, f, index) < 0.012);
  }
}

TEST_CASE("an oblique wave has its amplitude and phase, and leaks little") {
  const PlaneWave wave = GENERATE(PlaneWave{"wave", {2 / 7.0, -3 / 7.0, 6 / 7.0}, {6 / 7.0, -2 / 7.0, -3 / 7.0}},
                                  PlaneWave{"wave", {-0.8, 0.6, 0}, {0, 0, 1}});
  const Vec3 probe{0.004, -0.003, 0.002};
  const Results results = solve(empty_graded_box(7, wave, probe), available_devices().back());

  // What is left is the echo from the grading: up to (k cell / 4)^2 = 0.6% at the top, and a quarter an octave down.
  CHECK(leak(results, 0) < 1.5e-3);
  CHECK(leak(results, 1) < 6e-3);
  for (const std::size_t f : {0, 1}) CHECK(error_against({wave}, trace_of(results, "inside"), probe, f) < 0.012);
}

TEST_CASE("the echo of a ground plane is part of the wave") {
  const WallKind ground = GENERATE(WallKind::pec, WallKind::pmc);
  const double sine = GENERATE(0.0, 0.6);
  const double cosine = std::sqrt(1 - sine * sine);
  const double sign = ground == WallKind::pec ? -1 : 1;
  const PlaneWave down{"wave", {sine, 0, -cosine}, {cosine, 0, sine}};
  const PlaneWave up{"echo", {sine, 0, cosine}, {sign * cosine, 0, -sign * sine}};
  const Vec3 probe{0.004, 0.003, 0.011};
  Model model = empty_graded_box(3, down, probe);
  halve(model, 2, ground);
  halve(model, 1, WallKind::pmc);

  const Results results = solve(model);

  CHECK(results.far_fields[0].ground_planes == std::vector<std::string>{"zmin"});
  CHECK(results.far_fields[0].symmetry_planes == std::vector<std::string>{"ymin"});
  CHECK(leak(results, 1) < (sine == 0 ? 2e-5 : 1.2e-2));  // Twice that of one wave.
  CHECK(error_against({down, up}, trace_of(results, "inside"), probe, 1) < 0.03);
}

TEST_CASE("a sphere's cross-sections follow Mie's series with no grid settings") {
  const auto permittivity = GENERATE(std::optional<double>{}, std::optional(4.0));
  const std::vector<double> sizes = evenly(0.5, 3, 10);

  const Results results = solve(quarter(sphere(permittivity, sizes)), available_devices().back());

  CHECK(results.run.converged);
  const double disc = pi * 0.03 * 0.03;
  for (std::size_t f = 0; f < sizes.size(); ++f) {
    CAPTURE(sizes[f], permittivity.value_or(0));
    const Pattern& pattern = results.far_fields[0].patterns[f];
    const MieSphere exact = mie(sizes[f], permittivity);
    CHECK_THAT(10 * std::log10(*pattern.backscatter / (disc * exact.backscatter)), WithinAbs(0, 1));
    CHECK_THAT(*pattern.scattering_cross_section, WithinRel(disc * exact.scattering, 0.05));
  }
}

TEST_CASE("a slab between periodic walls reflects and transmits as theory says") {
  const auto [across_field, along_field] =
      GENERATE(std::pair(WallKind::periodic, WallKind::periodic), std::pair(WallKind::pec, WallKind::pmc));
  Model model = slab(across_field, along_field);
  model.plane_waves[0].box = Box{{-cell, -cell, -0.005}, {cell, cell, 0.04}};
  model.monitors = {{"echo", {0, 0, -0.01}, model.study.frequencies}};

  const Results results = solve(model, available_devices().back());

  CHECK(results.far_fields.empty());
  CHECK(results.warnings.empty());
  for (std::size_t f = 0; f < model.study.frequencies.size(); ++f) {
    const double k = 2 * pi * model.study.frequencies[f] / speed_of_light;
    const Complex round_trip = std::polar(1.0, -2 * 2 * k * 0.02);
    const Complex reflection = -(1.0 - round_trip) / (3.0 - round_trip / 3.0);
    const double reflected = -results.fluxes[0].power[f] / slab_watts;
    const double transmitted = results.fluxes[1].power[f] / slab_watts;
    // 50 cells to the shortest wavelength in the slab.
    CHECK_THAT(reflected, WithinAbs(std::norm(reflection), 3e-3));
    CHECK(std::abs(trace_of(results, "echo").channels[0].spectrum[f] - reflection * std::polar(1.0, -k * 0.01)) < 5e-3);
    CHECK_THAT(reflected + transmitted, WithinAbs(1, 5e-4));  // The absorbers' echo.
  }
}

TEST_CASE("with no box, monitors see the total field, and a half space may run into the absorber") {
  Model model = slab(WallKind::periodic, WallKind::periodic);
  std::get<Box>(model.shapes[0].geometry).to[2] = 0.04;

  const Results results = solve(model);

  CHECK(results.warnings.empty());
  for (const Flux& flux : results.fluxes) {
    for (const double power : flux.power) CHECK_THAT(power / slab_watts, WithinAbs(8 / 9.0, 2e-3));  // Fresnel's.
  }
}

TEST_CASE("an oblique wave stays in its box between periodic walls, and field monitors share its phase") {
  Model model = open_cube(StudyKind::scattering, 16);
  model.grid.lines[2] = evenly(0, 2 * cell, 2);
  model.domain.walls[2] = {Wall{WallKind::periodic}, Wall{WallKind::periodic}};
  const Box box{{-4 * cell, -4 * cell, 0}, {4 * cell, 4 * cell, 2 * cell}};
  model.plane_waves = {{"wave", {0.6, -0.8, 0}, {0.8, 0.6, 1}, box}};
  model.monitors = {{"outside", {5 * cell, -6 * cell, 0}}};
  model.field_monitors = {{"origin", Box{}, {top}}};

  const Results results = solve(model);

  for (const int axis : {0, 1, 2}) {
    // Delays are interpolated linearly, which is good to (w dt)^2 / 8 = 0.4%.
    CHECK(std::abs(trace_of(results, "outside").channels[axis].spectrum[1]) < 4e-3);
    const double expected = model.plane_waves[0].polarization[axis] / std::sqrt(2.0);
    CHECK(std::abs(Complex(results.field_maps[0].values[axis]) - expected) < 0.01);
  }
}

TEST_CASE("in a transient study the wave is the pulse, later by its way from the box's face") {
  Model model = slab(WallKind::pec, WallKind::pmc);
  model.study.kind = StudyKind::transient;
  model.shapes.clear();
  model.monitors = {{"probe", {0, 0, 0.02}, {top / 2}}};

  const Complex field = trace_of(solve(model), "probe").channels[0].spectrum[0];

  const double way = 0.039;  // From the line before the face, which is one cell inside the domain.
  CHECK(std::abs(field - std::polar(1.0, -pi * way / wavelength)) < 1e-3);
}

TEST_CASE("each wave has a run of its own") {
  Model model = slab(WallKind::periodic, WallKind::periodic);
  model.plane_waves.push_back({"back", {0, 0, -1}, {0, 3, 1}});

  const Results results = solve(model);

  REQUIRE(results.fluxes.size() == 4);
  CHECK(results.fluxes[2].excitation == "back");
  CHECK_THAT(results.fluxes[2].power[3], WithinRel(-results.fluxes[1].power[3], 1e-3));  // Reciprocity.
}

TEST_CASE("a wave that its surroundings cannot carry is refused") {
  Model model = slab(WallKind::periodic, WallKind::periodic);
  const auto is_refused = [&](const std::string& words) { CHECK_THAT(refusal([&] { solve(model); }), says(words)); };
  SECTION("at an angle to periodic walls") {
    model.plane_waves[0].direction = {0, 0.6, 0.8};
    is_refused("at an angle to the periodic wall ymin");
  }
  SECTION("against the symmetry of a wall") {
    model = slab(WallKind::pec, WallKind::pec);
    is_refused("electric field along the conducting wall ymin");
    model = slab(WallKind::pmc, WallKind::pmc);
    is_refused("electric field across the pmc wall xmin");
  }
  SECTION("from behind a wall") {
    model.domain.walls[2][0].kind = WallKind::pec;
    is_refused("from behind the wall zmin");
  }
  SECTION("with no transverse field") {
    model.plane_waves[0].polarization = {0, 0, 1};
    is_refused("no electric field across");
  }
  SECTION("in a lossy background") {
    model.materials["brine"].conductivity = {4, 4, 4};
    model.domain.background = "brine";
    is_refused("\"brine\", which is lossy");
  }
  SECTION("with a layer that runs through its box") {
    model.grid.lines[0] = evenly(-cell, cell, 10);
    model.domain.walls[0] = {};
    is_refused("the shape \"slab\" reaches the face xmin");
  }
  SECTION("with nothing to record") {
    model.flux_monitors.clear();
    is_refused("would record nothing");
  }
}

TEST_CASE("a monitor on a face of the wave's box is warned of") {
  Model model = slab(WallKind::periodic, WallKind::periodic);
  model.plane_waves[0].box = Box{{-cell, -cell, -0.01}, {cell, cell, 0.04}};
  CHECK(warns(solve(model), "monitor-at-plane-wave"));
}
