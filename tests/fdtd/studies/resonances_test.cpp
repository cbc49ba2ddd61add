#include "fdtd/studies/models.hpp"
#include "support/messages.hpp"

namespace fieldfare::testing {
namespace {

/// Of a metal box with these numbers of half waves, in vacuum.
double box_mode(const Vec3& sides, const Int3& order) {
  return speed_of_light / 2 * std::hypot(order[0] / sides[0], order[1] / sides[1], order[2] / sides[2]);
}

TEST_CASE("the lowest resonance of a metal cube converges at second order") {
  const Device device = GENERATE(from_range(available_devices()));
  const Vec3 sides{0.1, 0.1, 0.1};
  const auto error = [&](int cells) {
    Model model = metal_box(sides, {cells, cells, cells});
    model.study.count = 1;
    const Results results = solve(model, device);
    REQUIRE(results.run.converged);
    CHECK_FALSE(results.modes->at(0).q);
    return std::abs(results.modes->at(0).frequency / box_mode(sides, {1, 0, 1}) - 1);
  };
  const double coarse = error(16);
  const double fine = error(32);
  CHECK(fine < 2e-4);  // Yee dispersion predicts 1.4e-4 at 0.99 of the Courant limit.
  CHECK_THAT(std::log2(coarse / fine), WithinAbs(2.0, 0.1));
}

TEST_CASE("a box shows all its modes in a band, each as often as it occurs") {
  const Vec3 sides = GENERATE(Vec3{0.1, 0.1, 0.1}, Vec3{0.1, 0.083, 0.061});
  Model model = metal_box(sides, {20, 20, 20});
  model.study.frequencies = {0, 4.75e9 * std::cbrt(5.063e-4 / (sides[0] * sides[1] * sides[2])) * 1.06};
  std::vector<double> exact;
  for (int i = 0; i < 125; ++i) {
    const Int3 order{i % 5, i / 5 % 5, i / 25};
    const auto polarisations = 2 - std::ranges::count(order, 0);
    if (polarisations > 0) exact.insert(exact.end(), polarisations, box_mode(sides, order));
  }
  std::ranges::sort(exact);

  const Results results = solve(model);
  CHECK(results.run.converged);
  const std::vector<Mode>& modes = *results.modes;
  REQUIRE(modes.size() >= 15);
  // Dispersion lowers a mode by under 1% at 13 cells a wavelength.
  for (std::size_t i = 0; i < modes.size(); ++i) CHECK_THAT(modes[i].frequency, WithinRel(exact[i], 0.01));
  CHECK(exact[modes.size()] > model.study.frequencies.back());
}

TEST_CASE("the staircase of a round cavity is centred on its wall") {
  constexpr double radius = 0.02;
  constexpr double height = 0.03;
  const int cells = GENERATE(23, 26, 35);
  Model model = metal_box({0.044, 0.044, height}, {cells, cells, 16});
  model.shapes = {{"block", "pec", Box{{0, 0, 0}, {0.044, 0.044, height}}},
                  {"bore", "vacuum", Cylinder{{0.022, 0.022, 0}, {0.022, 0.022, height}, radius}}};
  model.study.frequencies = {4e9, 7e9};
  const std::vector<Mode> modes = *solve(model).modes;
  REQUIRE(modes.size() == 3);
  // TM010 and TE111. A wall that is a third of a cell too far out lowers them by over 2% on these grids.
  const double per_wavenumber = speed_of_light / (2 * pi);
  CHECK_THAT(modes[0].frequency, WithinRel(per_wavenumber * 2.404826 / radius, 0.015));
  CHECK_THAT(modes[1].frequency, WithinRel(per_wavenumber * std::hypot(1.841184 / radius, pi / height), 0.015));
}

TEST_CASE("a lossy filling gives its known Q") {
  const Vec3 sides{0.05, 0.04, 0.03};
  Model model = metal_box(sides, {15, 12, 9});
  model.study.count = 3;
  model.domain.background = "filling";
  Material& filling = model.materials["filling"] = {.permittivity = {2, 2, 2}};
  const double conductivity = GENERATE(0.0, 1e-4, 2e-2);
  filling.conductivity = {conductivity, conductivity, conductivity};
  filling.loss_tangent = conductivity > 0 ? 0 : 2e-3;

  const Results results = solve(model);
  CHECK(results.run.converged);
  REQUIRE(results.modes->size() == 3);
  for (const Mode& mode : *results.modes) {
    const double exact = conductivity > 0 ? 2 * pi * mode.frequency * 2 * vacuum_permittivity / conductivity : 500;
    CHECK_THAT(mode.q.value_or(0), WithinRel(exact, 2e-3));  // Twice the tolerance of the study.
  }
}

TEST_CASE("count starts at the lower end of the band, and looks beyond its upper end") {
  const Vec3 sides{0.05, 0.04, 0.03};
  Model model = metal_box(sides, {20, 16, 12});
  model.study.frequencies = GENERATE(std::vector{5e9}, std::vector{5e9, 6e9});
  model.study.count = 2;
  const Results results = solve(model);
  REQUIRE(results.modes->size() == 2);
  CHECK_THAT(results.modes->at(0).frequency, WithinRel(box_mode(sides, {1, 0, 1}), 3e-3));
  CHECK_THAT(results.modes->at(1).frequency, WithinRel(box_mode(sides, {0, 1, 1}), 3e-3));
}

TEST_CASE("a band below the lowest mode holds none, and one typed without its unit is refused") {
  Model model = metal_box({0.03, 0.02, 0.013}, {15, 10, 7});  // Its lowest mode is at 9 GHz.
  model.study.frequencies = {1e9, GENERATE(2e9, 3e9, 4e9, 5e9, 8e9)};
  const Results results = solve(model);
  CHECK(results.run.converged);
  CHECK(results.modes->empty());
  CHECK(warns(results, "few-modes"));

  model.study.frequencies = {8, 12};
  CHECK_THAT(refusal([&] { solve(model); }), says("ends at 12 Hz"));
}

TEST_CASE("rounding does not pass for modes where nothing rings in the band") {
  Model model = metal_box({0.03, 0.02, 0.013}, {10, 7, 5});
  model.study.frequencies = {0, GENERATE(2.6e9, 3e9, 3.4e9, 3.9e9, 4.4e9)};
  model.study.count = 3;
  const Results results = solve(model);
  CHECK(results.run.converged);
  for (const Mode& mode : *results.modes) CHECK(mode.frequency > 8.9e9);
}

TEST_CASE("runs are made longer if a close pair shows only in the second") {
  Model model = metal_box({0.01, 0.02, 0.02}, {6, 13, 8});
  model.study.frequencies = {0, 16.5149e9};
  const Results results = solve(model);
  CHECK(results.run.converged);
  CHECK(results.modes->size() == 2);
}

TEST_CASE("a cavity in a block of metal is found, and a dipole rings only the modes it couples to") {
  Model model = metal_box({0.1, 0.1, 0.1}, {20, 20, 20});
  const Vec3 sides{0.05, 0.04, 0.03};
  model.shapes = {{"block", "pec", Box{{0, 0, 0}, {0.1, 0.1, 0.1}}},
                  {"cavity", "vacuum", Box{{0.01, 0.01, 0.01}, {0.06, 0.05, 0.04}}}};
  model.study.frequencies = {3e9, 6.5e9};
  CHECK(solve(model).modes->size() == 3);

  model.dipoles = {{"probe", {0.031, 0.027, 0.022}, {0, 1, 0}}};
  const Results results = solve(model);
  REQUIRE(results.modes->size() == 1);
  CHECK_THAT(results.modes->at(0).frequency, WithinRel(box_mode(sides, {1, 0, 1}), 0.01));  // 10 cells a wavelength.
}

}  // namespace
}  // namespace fieldfare::testing
