#include "models.hpp"

namespace fieldfare::testing {
namespace {

using enum BoundaryKind;

mesh::Mesh slender_beam() { return box_mesh({.bricks = {16, 1, 1}, .size = {1, 0.04, 0.02}}); }

/// Of bending along z, for a beam whose ends make `root` the solution of its characteristic equation.
double beam_frequency(double root, double depth = 0.02) {
  return root * root / (2 * pi) * depth * std::sqrt(steel_young / steel_density / 12);
}

/// Unit cubes at these places in a square of 3 x 3, with vacuum in the others.
std::pair<Model, mesh::Mesh> cubes_at(StudyKind kind, const std::vector<int>& places,
                                      std::vector<Boundary> boundaries) {
  Model model = model_of(kind, std::move(boundaries));
  model.regions = {{"region 2", "vacuum"}};
  const auto region = [&](const Vec3& p) {
    return std::ranges::contains(places, static_cast<int>(p[0]) + 3 * static_cast<int>(p[1])) ? 1 : 2;
  };
  return {model, box_mesh({.bricks = {3, 3, 1}, .size = {3, 3, 1}, .region = region})};
}

TEST_CASE("a bar on rollers takes a uniform stress, which each material keeps as its own", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const int order = GENERATE(1, 2, 3);
  // Two materials side by side, with no sideways strain, are squeezed by pressures in the ratio of their moduli.
  Model model = model_of(
      StudyKind::elasticity,
      {roller(on({"xmin", "xmax"}), 0), roller(on({"ymin"}), 1), roller(on({"zmin"}), 2),
       boundary(pressure, in_box({0, 0, 1}, {1, 1, 1}), 1e6), pulled(in_box({1, 0, 1}, {3, 1, 1}), {0, 0, -3e6})},
      order);
  model.materials["solid"].poisson = 0;
  model.materials["stiff"] = {.young = 3 * steel_young, .poisson = 0};
  model.regions = {{"region 2", "stiff"}};
  model.monitors = {{"corner", {3, 1, 1}}};
  model.field_monitors = {{"fields"}};

  const Results results = solved(model, two_blocks(), device);

  const double strain = 1e6 / steel_young;
  CHECK_THAT(results.points.at(0).displacement.value()[2], WithinRel(-strain, 1e-6));
  CHECK_THAT(results.points.at(0).stress.value()[2][2], WithinRel(-3e6, 1e-5));
  CHECK_THAT(results.strain_energy.value(), WithinRel(7e6 * strain / 2, 1e-7));
  CHECK_THAT(results.reactions.at(2).force[2], WithinRel(7e6, 1e-7));
  CHECK(results.reactions.at(0).force[2] == 0);
  CHECK_THAT(results.extremes.at(0).von_mises.value, WithinRel(1e6, 1e-5));
  CHECK_THAT(results.extremes.at(1).von_mises.value, WithinRel(3e6, 1e-5));
  CHECK_THAT(results.extremes.at(1).displacement.at[2], WithinAbs(1, 1e-12));
  CHECK(results.warnings.empty());
}

TEST_CASE("a cantilever sags under its weight as a beam does, and order 1 warns that it locks", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  Model model = model_of(StudyKind::elasticity, {boundary(fixed, on({"xmin"}))});
  model.study.gravity = {0, 0, -10};
  model.monitors = {{"tip", {1, 0.02, 0.01}}, {"top", {0.5, 0.02, 0.02}}};

  const Results results = solved(model, slender_beam(), device);

  // The clamp stiffens it by 1 or 2%.
  CHECK_THAT(results.points.at(0).displacement.value()[2],
             WithinRel(-1.5 * 10 * steel_density / steel_young / 4e-4, 0.025));
  CHECK_THAT(results.points.at(1).stress.value()[0][0],
             WithinRel(0.75 * 10 * steel_density / 0.02, 0.06));  // One cell spans the depth.
  CHECK_THAT(results.reactions.at(0).force[2], WithinRel(10 * steel_density * 8e-4, 1e-6));
  CHECK(!warns(results, "locking"));
  model.study.order = 1;
  CHECK(warns(solved(model, slender_beam(), device), "locking"));
}

TEST_CASE("supports on curves and points hold a body, and take what statics gives them") {
  Model model =
      model_of(StudyKind::elasticity, {roller(in_box({0, 0, 0}, {0, 1, 0}), 2), roller(in_box({3, 0, 0}, {3, 1, 0}), 2),
                                       boundary(pressure, in_box({0, 0, 1}, {1, 1, 1}), 6)});
  const mesh::Mesh mesh = two_blocks();
  CHECK_THAT(refusal_of(model, mesh), says("the body can slide along x and y, and turn about z."));
  model.boundaries.push_back(roller(in_box({0, 0, 0}, {0, 0, 0}), 1));
  model.boundaries.push_back(roller(in_box({0, 0, 0}, {0, 0, 0}), 0));
  CHECK_THAT(refusal_of(model, mesh), says("the body can turn about z."));
  model.boundaries.push_back(roller(in_box({3, 0, 0}, {3, 0, 0}), 1));

  const Results results = solved(model, mesh);

  CHECK_THAT(results.reactions.at(0).force[2], WithinRel(5.0, 1e-6));
  CHECK_THAT(results.reactions.at(1).force[2], WithinRel(1.0, 1e-6));
}

TEST_CASE("pieces that are loose or hinged are named") {
  const std::vector<Boundary> clamp{boundary(fixed, on({"xmin"}))};
  const auto verdict = [&](const std::vector<int>& places) {
    const auto [model, mesh] = cubes_at(StudyKind::elasticity, places, clamp);
    return refusal_of(model, mesh);
  };
  CHECK_THAT(verdict({0, 2}), says("the piece of \"region 1\" at (2.") && says("has no support"));
  CHECK_THAT(verdict({0, 4}), says("as on a hinge") && says("at (1, 1, "));
  CHECK(verdict({0, 4, 6}) == "(accepted)");                 // Two hinges hold the middle cube,
  CHECK_THAT(verdict({0, 4, 6, 8}), says("at (2, 2, "));     // but not one that hangs on it.
  CHECK_THAT(verdict({3, 1, 7, 5}), says("as on a hinge"));  // Four bars make a mechanism.
}

TEST_CASE("a cantilever vibrates as a beam does", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  Model model = model_of(StudyKind::vibration, {boundary(fixed, on({"xmin"}))});
  model.study.count = 3;
  model.monitors = {{"tip", {1, 0.02, 0.01}}};

  const Results results = solved(model, slender_beam(), device);

  const std::vector<Mode>& modes = results.modes.value();
  const double mass = steel_density * 8e-4;
  REQUIRE(modes.size() == 3);
  CHECK_THAT(modes[0].frequency, WithinRel(beam_frequency(1.8751), 0.015));  // The clamp stiffens it.
  CHECK_THAT(modes[1].frequency, WithinRel(beam_frequency(1.8751, 0.04), 0.015));
  CHECK_THAT(modes[2].frequency, WithinRel(beam_frequency(4.6941), 0.015));
  CHECK_THAT(results.mass.value(), WithinRel(mass, 1e-12));
  CHECK_THAT(modes[0].effective_mass.value()[2], WithinRel(0.6131 * mass, 0.01));
  CHECK_THAT(modes[1].effective_mass.value()[1], WithinRel(0.6131 * mass, 0.01));
  CHECK_THAT(std::abs(results.points.at(0).mode_shapes.at(0)[2]), WithinRel(2 / std::sqrt(mass), 0.01));

  model.study.frequencies = {1.5 * modes[1].frequency};
  model.study.count = 1;
  CHECK_THAT(solved(model, slender_beam(), device).modes.value().at(0).frequency, WithinRel(modes[2].frequency, 1e-6));
}

TEST_CASE("a free beam has six rigid motions, which carry all its mass", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  Model model = model_of(StudyKind::vibration, {});
  model.study.count = 7;

  const Results results = solved(model, slender_beam(), device);

  const std::vector<Mode>& modes = results.modes.value();
  double moved = 0;
  for (int mode = 0; mode < 6; ++mode) moved += modes.at(mode).effective_mass.value()[1];
  CHECK(modes[5].frequency == 0);
  CHECK_THAT(moved, WithinRel(results.mass.value(), 1e-6));
  CHECK_THAT(modes.at(6).frequency, WithinRel(beam_frequency(4.7300), 0.005));
  CHECK(warns(results, "rigid-motions"));

  model.study.frequencies = {1e-3};
  model.study.count = 1;
  CHECK_THAT(solved(model, slender_beam(), device).modes.value().at(0).frequency, WithinRel(modes[6].frequency, 1e-6));
}

TEST_CASE("no mode of a cube is missed, though they come in threes") {
  Model model =
      model_of(StudyKind::vibration,
               {roller(on({"xmin", "xmax"}), 0), roller(on({"ymin", "ymax"}), 1), roller(on({"zmin", "zmax"}), 2)}, 3);
  model.study.count = 9;

  const std::vector<Mode> modes = solved(model, box_mesh({.bricks = {2, 2, 2}})).modes.value();

  // Between sliding walls the modes are standing waves: of shear at (1, 1, 0) and (1, 1, 1), of pressure at (1, 0, 0).
  const double shear = steel_young / (2 * (1 + steel_poisson)) / steel_density;
  const double stiffer = 2 * (1 - steel_poisson) / (1 - 2 * steel_poisson);
  const std::array squares{2.0, 2.0, 2.0, 3.0, 3.0, stiffer, stiffer, stiffer, 5.0};
  for (std::size_t mode = 0; mode < squares.size(); ++mode)
    CHECK_THAT(modes.at(mode).frequency, WithinRel(std::sqrt(shear * squares[mode]) / 2, 0.02));
}

TEST_CASE("a hinge adds a motion at 0 Hz") {
  auto [model, mesh] = cubes_at(StudyKind::vibration, {0, 4}, {boundary(fixed, on({"xmin"}))});
  model.study.count = 2;

  const std::vector<Mode> modes = solved(model, mesh).modes.value();

  CHECK(modes.at(0).frequency == 0);
  CHECK(modes.at(1).frequency > 10);
}

}  // namespace
}  // namespace fieldfare::testing
