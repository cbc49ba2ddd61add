#include "fieldfare/base/constants.hpp"
#include "support/catch.hpp"
#include "support/random_geometry.hpp"
#include "support/rig.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace rig;

/// By how much the field grows from the first to the last quarter of a run that starts with a sharp kick.
double growth(Model model, double timestep_factor) {
  model.time_domain.timestep_factor = timestep_factor;
  model.time_domain.signal = Signal{};
  model.time_domain.sources = {{"", box({2, 2, 2}, {5, 4, 6}), Field::electric, false, {1, 0.6, -0.3}}};
  model.monitors = {{"", point(3.3, 3.1, 4.2)}};
  const std::vector<double> field = run(discretise(model, 1), 2000)[magnetic(0)].samples;
  const auto peak = [&](int first) {
    double most = 0;
    for (int n = first; n < first + 500; ++n)
      most = std::isfinite(field[n]) ? std::max(most, std::abs(field[n])) : INFINITY;
    return most;
  };
  return std::isfinite(peak(1500)) ? peak(1500) / peak(0) : INFINITY;
}

TEST_CASE("the timestep of a uniform grid is 0.99 of the Courant limit in its material") {
  Model model = empty_box({5, 6, 7}, GENERATE(WallKind::pec, WallKind::open));
  const double permittivity = GENERATE(1.0, 4.0, 0.25);
  model.materials["vacuum"] = isotropic(permittivity);
  CHECK_THAT(discretise(model, 1).scheme.timestep,
             WithinRel(0.99 * mm * std::sqrt(permittivity / 3) / speed_of_light, 1e-9));
}

TEST_CASE("the timestep is stable on graded grids with any materials") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  Model model = empty_box({8, 8, 8}, WallKind::pmc);
  for (auto& lines : model.grid.lines) lines = uneven_lines(8, random);
  const auto constant = [&] { return std::exp(std::uniform_real_distribution(-1.5, 1.5)(random)); };
  for (const char* name : {"a", "b", "c"}) {
    model.materials[name] = {{constant(), constant(), constant()}, {constant(), constant(), constant()}};
    model.shapes.push_back({"", name, testing::random_geometry(random, 8 * mm)});
  }
  CHECK(growth(model, 1.01) < 5);  // Beats between modes account for a small factor.
}

TEST_CASE("on a layered graded grid a step 2% longer diverges") {
  std::mt19937 random(GENERATE(range(0U, 6U)));
  Model model = empty_box({8, 8, 8}, WallKind::pmc);
  for (auto& lines : model.grid.lines) lines = uneven_lines(8, random);
  Box layer = box({0, 0, 0}, {8, 8, 8});
  const int axis = static_cast<int>(random() % 3);
  layer.to[axis] = model.grid.lines[axis][5];
  model.materials["layer"] = isotropic(GENERATE(0.5, 4.0), 1.3);
  model.shapes = {{"", "layer", layer}};
  CHECK(growth(model, 1.01) < 5);
  CHECK(growth(model, 1.02) > 1e6);
}

TEST_CASE("the timestep is stable, and not far from the limit, beside thin wires and the rims of sheets") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  Model model = empty_box({8, 8, 8}, WallKind::pmc);
  for (auto& lines : model.grid.lines) lines = uneven_lines(8, random);
  const auto anywhere = [&] {
    std::uniform_real_distribution<double> place(0.5, 7.5);
    return Vec3{place(random) * mm, place(random) * mm, place(random) * mm};
  };
  Box sheet = box({1.3, 0.8, 0}, {5.5, 6.2, 0});
  sheet.from[2] = sheet.to[2] = model.grid.lines[2][1];
  const double radius = mm * std::pow(10, std::uniform_real_distribution(-4.0, -0.8)(random));
  model.shapes = {{"", "pec", sheet}, {"", "pec", Wire{{anywhere(), anywhere(), anywhere()}, radius}}};
  CHECK(growth(model, 1.01) < 5);
  CHECK(growth(model, 1.8) > 1e6);  // These grids change by up to four times from cell to cell.
}

TEST_CASE("a given timestep is kept, with a warning if it is too long") {
  Model model = empty_box({4, 4, 4}, WallKind::pec);
  model.time_domain.timestep = 3e-12;
  CHECK(has_warning(discretise(model, 1), "timestep-too-large"));
  model.time_domain.timestep_factor = 0.5;
  CHECK(discretise(model, 1).scheme.timestep == 1.5e-12);
  CHECK(discretise(model, 1).warnings.empty());
}

}  // namespace
}  // namespace fieldfare::fdtd
