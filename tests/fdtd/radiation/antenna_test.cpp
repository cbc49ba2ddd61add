#include "fdtd/radiation/open_models.hpp"
#include "fieldfare/fdtd/radiation/thinning.hpp"
#include "fieldfare/fdtd/studies/monitors.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {

Model lone_dipole(int cells, const Vec3& at = {}) {
  Model model = open_cube(StudyKind::transient, cells);
  model.dipoles = {{"source", at}};
  model.far_fields = {{"pattern", {}, model.study.frequencies}};
  return model;
}

/// A half-wave wire along z at 0.7 of `top`, with a port in a gap of two cells.
Model fed_dipole(double impedance = 70) {
  Model model = open_cube(StudyKind::s_parameters, 12);
  model.grid.lines[2] = evenly(-12 * cell, 12 * cell, 24);
  model.shapes = {{"upper", "pec", Box{{0, 0, cell}, {0, 0, 6 * cell}}},
                  {"lower", "pec", Box{{0, 0, -6 * cell}, {0, 0, -cell}}}};
  model.ports = {{"feed", {{0, 0, -cell}, {0, 0, cell}}, {}, impedance}};
  model.study.frequencies = {0.6 * top, 0.75 * top, top};
  model.far_fields = {{"pattern", {}, model.study.frequencies}};
  return model;
}

/// Its upper half, on a pec wall.
Model fed_monopole() {
  Model model = fed_dipole(35);
  halve(model, 2, WallKind::pec);
  model.shapes.pop_back();
  model.ports[0].box.from[2] = 0;
  return model;
}

}  // namespace

TEST_CASE("a short dipole has the far field of its closed form") {
  std::mt19937 random(5);
  Model model = lone_dipole(2);
  for (std::vector<double>& lines : model.grid.lines) lines = graded_lines(random);
  const Vec3 at = model.dipoles[0].at = {0.003, -0.002, 0.004};
  const double index = GENERATE(1.0, 2.0);
  model.materials["around"].permittivity.fill(index * index);
  model.domain.background = "around";
  model.far_fields[0].frequencies = model.study.frequencies = {top / index / 2, top / index};
  const double impedance = vacuum_impedance / index;

  const Results results = solve(model, available_devices().back());

  CHECK(results.warnings.empty());
  const FarField& far = results.far_fields[0];
  for (const std::size_t f : {0, 1}) {
    const Pattern& pattern = far.patterns[f];
    const double k = 2 * pi * far.frequencies[f] * index / speed_of_light;
    const double peak = k * impedance / (4 * pi);
    double error = 0;
    for (std::size_t i = 0; i < pattern.e_theta.size(); ++i) {
      const double theta = far.theta[i / far.phi.size()];
      const double phi = far.phi[i % far.phi.size()];
      const double lead = std::sin(theta) * (at[0] * std::cos(phi) + at[1] * std::sin(phi)) + at[2] * std::cos(theta);
      const Complex exact = peak * std::sin(theta) * std::polar(1.0, pi / 2 + k * lead);
      error = std::max({error, std::abs(pattern.e_theta[i] - exact), std::abs(pattern.e_phi[i])});
    }
    // The grid's own errors are of second order: (k cell / 4)^2 is 0.6% at the top, and the phase lags as much again.
    const double tolerance = f == 0 ? 0.004 : 0.015;
    CHECK(error / peak < tolerance);
    CHECK_THAT(pattern.directivity, WithinRel(1.5, tolerance));
    CHECK_THAT(pattern.radiated_power, WithinRel(impedance * k * k / (12 * pi), tolerance));
  }
}

TEST_CASE("a lossless antenna radiates all that it accepts, and fluxes add up") {
  Model model = fed_dipole();
  const double half = 3 * cell;
  model.flux_monitors = {{"all", {{-half, -half, -8 * cell}, {half, 2 * half, 9 * cell}}},
                         {"beside", {{cell, -half, -half}, {2 * half, half, 3 * half}}}};

  const Results results = solve(model, available_devices().back());

  CHECK(results.warnings.empty());
  for (std::size_t f = 0; f < 3; ++f) {
    const Pattern& pattern = results.far_fields[0].patterns[f];
    const double accepted = 1 - std::norm(results.s_parameters->values[f]);
    CHECK_THAT(results.fluxes[0].power[f], WithinAbs(accepted, 2e-4));  // Only the end of the run is missing.
    CHECK_THAT(results.fluxes[1].power[f], WithinAbs(0, 1e-5));
    CHECK_THAT(pattern.radiation_efficiency.value(), WithinAbs(1, 1e-3));
    CHECK_THAT(pattern.total_efficiency.value(), WithinRel(accepted, 1e-3));
    CHECK_THAT(pattern.gain.value(), WithinRel(pattern.directivity, 1e-3));
    CHECK_THAT(pattern.realized_gain.value(), WithinRel(pattern.directivity * accepted, 1e-3));
  }
}

TEST_CASE("a pec wall is a ground plane unless it is named a plane of symmetry") {
  const Pattern whole = solve(fed_dipole()).far_fields[0].patterns[1];
  CHECK_THAT(whole.directivity, WithinRel(1.64, 0.02));  // The half-wave dipole's, on a wire of a third of a cell.

  Model model = fed_monopole();
  const FarField over_ground = solve(model).far_fields[0];
  CHECK(over_ground.ground_planes == std::vector<std::string>{"zmin"});
  CHECK_THAT(over_ground.patterns[1].directivity, WithinRel(2 * whole.directivity, 1e-3));
  CHECK(over_ground.patterns[1].squared_field(19 * over_ground.phi.size()) == 0);  // 5 degrees below the horizon.

  model.far_fields[0].symmetry[2] = true;
  halve(model, 0, WallKind::pmc);
  model.ports[0].impedance *= 2;
  const Pattern quarter = solve(model).far_fields[0].patterns[1];
  CHECK_THAT(quarter.directivity, WithinRel(whole.directivity, 1e-3));
  CHECK_THAT(quarter.realized_gain.value(), WithinRel(whole.realized_gain.value(), 1e-3));
}

TEST_CASE("a far field is summed on the device, near the Nyquist rate, from fewer edges than its faces hold") {
  Model model = lone_dipole(2);
  const int cells = 60;
  model.grid.lines.fill(evenly(-wavelength / 2, wavelength / 2, cells));
  model = fdtd::resolve(model, {});
  fdtd::Discretisation discretisation = fdtd::discretise(model, 1);
  const fdtd::Scheme& scheme = discretisation.scheme;
  const Band band{top / 2, top};

  const fdtd::Monitors monitors(model, discretisation, fdtd::Pulse(band, scheme.timestep), band);

  CHECK(scheme.probes.empty());
  REQUIRE(scheme.views.size() == 1);
  const fdtd::View& view = scheme.views[0];
  CHECK(view.frequencies == model.study.frequencies);
  CHECK(view.interval % 12 == 0);
  CHECK(view.interval * scheme.timestep * top > 0.25);
  Index values = 0;
  for (const fdtd::Sampling& part : view.parts) values += part.size();
  CHECK(values < 24 * cells * cells / 16);
}

TEST_CASE("a thinned sum is the same for a cubic") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const std::vector<double> positions = graded_lines(random);
  std::vector<double> weights(positions.size());
  for (double& weight : weights) weight = std::uniform_real_distribution(0.5, 1.0)(random);
  const auto cubic = [](double x) { return 1 + x / cell * (2 + x / cell * (3 - x / cell)); };

  const fdtd::Quadrature rule = fdtd::thin(positions, weights, 2 * cell);

  double whole = 0;
  double thinned = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) whole += weights[i] * cubic(positions[i]);
  for (std::size_t i = 0; i < rule.points.size(); ++i) thinned += rule.weights[i] * cubic(positions[rule.points[i]]);
  CHECK(2 * rule.points.size() < positions.size());
  CHECK_THAT(thinned, WithinRel(whole, 1e-12));
}

TEST_CASE("a guide may cross the box to its wave port") {
  // An open-ended guide of 80 by 40 mm, with walls of one cell.
  const auto open_guide = [](double domain_from) {
    Model model = open_cube(StudyKind::s_parameters, 2);
    model.study.frequencies = {0.8 * top, top};
    const int cells = static_cast<int>(std::round(-domain_from / cell));
    model.grid.lines = {evenly(-16 * cell, 16 * cell, 32), evenly(-12 * cell, 12 * cell, 24),
                        evenly(domain_from, 8 * cell, cells + 8)};
    const Box bore{{-8 * cell, -4 * cell, -20 * cell}, {8 * cell, 4 * cell, 0}};
    model.shapes = {{"guide", "pec", Box{{-9 * cell, -5 * cell, -22 * cell}, {9 * cell, 5 * cell, 0}}},
                    {"bore", "vacuum", bore}};
    const double port_at = std::max(domain_from, -18 * cell);
    model.ports = {{.name = "feed",
                    .box = {{bore.from[0], bore.from[1], port_at}, {bore.to[0], bore.to[1], port_at}},
                    .kind = PortKind::wave}};
    model.far_fields = {{"pattern"}};
    return solve(model);
  };

  const Results crossing = open_guide(-18 * cell);
  const Results enclosed = open_guide(-28 * cell);

  CHECK(crossing.warnings.empty());
  const Pattern& pattern = crossing.far_fields[0].patterns[0];
  const Pattern& whole = enclosed.far_fields[0].patterns[0];
  CHECK(pattern.peak_theta == 0);
  // Only the wave along the outside of the guide is in doubt. Where the guide ends, its echo moves the gain by 0.3 dB.
  CHECK_THAT(whole.radiation_efficiency.value(), WithinAbs(1, 0.005));
  CHECK_THAT(pattern.radiation_efficiency.value(), WithinAbs(1, 0.005));
  CHECK_THAT(pattern.gain.value(), WithinRel(whole.gain.value(), 0.1));
}

TEST_CASE("a conductor that runs into the absorbers all round is a ground plane, as a wall is") {
  const Pattern over_wall = solve(fed_monopole()).far_fields[0].patterns[1];
  Model model = fed_monopole();
  model.domain.walls[2][0].kind = WallKind::open;
  const auto [room, depth] = GENERATE(table<int, int>({{0, 0}, {4, 0}, {4, 1}, {4, 4}}));  // Cells below z = 0.
  model.grid.lines[2] = evenly(-room * cell, 12 * cell, 12 + room);
  model.shapes.push_back({"ground", "pec", Box{{-1, -1, -depth * cell}, {1, 1, 0}}});

  const Results results = solve(model);

  CHECK(results.warnings.empty());
  const Pattern& pattern = results.far_fields[0].patterns[1];
  CHECK_THAT(pattern.directivity, WithinRel(over_wall.directivity, 1e-3));  // The study's tolerance.
  CHECK_THAT(pattern.realized_gain.value(), WithinRel(over_wall.realized_gain.value(), 1e-3));
}

TEST_CASE("a slot in a ground plane radiates to both sides, with the pattern of a dipole") {
  Model model = fed_dipole(400);
  model.shapes = {{"ground", "pec", Box{{0, -1, -1}, {0, 1, 1}}},
                  {"slot", "vacuum", Box{{0, 0, -6 * cell}, {0, cell, 6 * cell}}}};
  model.ports[0].box = {{}, {0, cell, 0}};
  model.ports[0].direction = {1, 1};

  const Results results = solve(model);

  CHECK(results.warnings.empty());
  const FarField& far = results.far_fields[0];
  const Pattern& pattern = far.patterns[1];
  CHECK_THAT(pattern.directivity, WithinRel(1.64, 0.03));  // By Babinet's principle, for a slot of no width.
  CHECK_THAT(pattern.radiation_efficiency.value(), WithinAbs(1, 2e-3));
  const std::size_t ahead = far.theta.size() / 2 * far.phi.size();
  CHECK_THAT(pattern.squared_field(ahead + far.phi.size() / 2), WithinRel(pattern.squared_field(ahead), 1e-4));
}

TEST_CASE("a board that runs into the absorber is named") {
  Model model = lone_dipole(8, {0, 0, cell});
  model.shapes = {{"board", "pec", Box{{-4 * cell, -2 * cell, 0}, {4 * cell, 2 * cell, 0}}}};
  const Results results = solve(model);
  REQUIRE(warns(results, "far-field-cut"));
  CHECK_THAT(results.warnings.back().message, says("the shape \"board\" reaches the face xmin"));
}

TEST_CASE("monitors that cannot be placed are refused") {
  Model model = lone_dipole(8);
  const auto is_refused = [&](const std::string& words) { CHECK_THAT(refusal([&] { solve(model); }), says(words)); };
  SECTION("a far field between plates") {
    model.domain.walls[2] = {Wall{WallKind::pec}, Wall{WallKind::pec}};
    is_refused("both along z are closed");
  }
  SECTION("a far field whose box misses the source") {
    model.far_fields[0].box = Box{{cell, -cell, -cell}, {3 * cell, cell, cell}};
    is_refused("the dipole \"source\" is not inside the face xmin");
  }
  SECTION("symmetry with no wall") {
    model.far_fields[0].symmetry[1] = true;
    is_refused("symmetry along y, where both walls are open");
  }
  SECTION("a flux through less than a cell") {
    model.flux_monitors = {{"slit", {{0, 0, cell}, {cell / 10, cell, cell}}}};
    is_refused("spans no cell along x");
  }
}
