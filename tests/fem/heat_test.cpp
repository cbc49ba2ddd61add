#include "models.hpp"

namespace fieldfare::testing {
namespace {

using enum BoundaryKind;

TEST_CASE("two blocks in series carry the exact heat, at any contrast", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const int order = GENERATE(1, 2, 3);
  const double k = GENERATE(4.0, 1e6);
  Model model = model_of(StudyKind::heat,
                         {boundary(temperature, on({"xmin"}), 301), boundary(temperature, on({"2"}), 300)}, order);
  model.materials["better"].thermal_conductivity = {k, 2 * k, 3 * k};
  model.regions = {{"2", "better"}};
  model.monitors = {{"interface", {1, 0.4, 0.7}}};

  const Results results = solved(model, two_blocks(), device);

  const double flow = 1 / (1 + 2 / k), middle = 301 - flow;
  CHECK_THAT(results.heat_flows.at(0).power, WithinRel(flow, 2e-6));
  CHECK_THAT(results.heat_flows.at(1).power, WithinRel(-flow, 2e-6));
  CHECK_THAT(results.points.at(0).temperature.value(), WithinAbs(middle, 1e-6));
  CHECK_THAT(results.points.at(0).heat_flux.value()[0], WithinRel(flow, 1e-4));
  const RegionTemperature& left = results.temperatures.at(0);
  CHECK(left.region == "region 1");
  CHECK(left.max == 301);
  CHECK_THAT(left.min, WithinAbs(middle, 1e-6));
  CHECK_THAT(left.mean, WithinAbs((301 + middle) / 2, 1e-6));
  CHECK(results.warnings.empty());
}

TEST_CASE("a source and a flux leave by convection", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  Model model = model_of(StudyKind::heat, {boundary(heat_flux, on({"xmin"}), 2), cooled(on({"xmax"}), 4, 290)});
  model.heat_sources = {{.on = GENERATE(on({"region 1"}), in_box({0, 0, 0}, {1, 1, 1})), .power = 6}};
  model.field_monitors = {{"fields"}};

  const Results results = solved(model, two_blocks(), device);

  // It is quadratic in the source and linear beyond, which order 2 holds exactly.
  const auto exact = [](double x) { return x > 1 ? 292 + 8 * (3 - x) : 308 + 2 * (1 - x) + 3 * (1 - x * x); };
  CHECK_THAT(results.heat_flows.at(0).power, WithinRel(2.0, 1e-12));
  CHECK_THAT(results.heat_flows.at(1).power, WithinRel(-8.0, 1e-6));
  CHECK_THAT(results.temperatures.at(0).max, WithinAbs(exact(0), 1e-5));
  CHECK_THAT(results.temperatures.at(0).mean, WithinAbs(311, 1e-5));
  const std::vector<float>&field = field_of(results, "temperature"), &flux = field_of(results, "heat_flux");
  CHECK(worst_at_nodes(results, [&](std::size_t node, const Vec3& p) { return field[node] - exact(p[0]); }) < 1e-4);
  CHECK(worst_at_nodes(results, [&](std::size_t node, const Vec3& p) {
          return flux[3 * node] - 2 - 6 * std::min(p[0], 1.0);
        }) < 1e-4);
}

TEST_CASE("temperatures that meet share the heat, and warn if they differ") {
  Model model =
      model_of(StudyKind::heat, {boundary(temperature, on({"xmin"}), 300), boundary(temperature, on({"ymin"}), 300)});
  model.heat_sources = {{.on = on({"region 1"}), .power = 2}};
  const mesh::Mesh cube = box_mesh({.bricks = {3, 3, 3}});  // It is its own mirror image in x = y.

  const Results results = solved(model, cube);

  CHECK_THAT(results.heat_flows.at(0).power, WithinRel(-1.0, 1e-6));
  CHECK_THAT(results.heat_flows.at(1).power, WithinRel(-1.0, 1e-6));
  CHECK(!warns(results, "touching-temperatures"));
  model.boundaries[1].value = 310;
  CHECK(warns(solved(model, cube), "touching-temperatures"));
}

TEST_CASE("vacuum takes no part, and a piece that it cuts off needs its own way to lose heat") {
  const mesh::Mesh mesh = box_mesh(
      {.bricks = {3, 1, 1}, .size = {3, 1, 1}, .region = [](const Vec3& p) { return 1 + static_cast<int>(p[0]); }});
  Model model =
      model_of(StudyKind::heat, {boundary(temperature, on({"xmin"}), 300), boundary(heat_flux, on({"xmax"}), 1)});
  model.regions = {{"region 2", "vacuum"}};
  CHECK_THAT(refusal_of(model, mesh), says("the piece of \"region 3\" at (2.") && says("has no way to lose heat"));

  model.boundaries[1] = boundary(temperature, on({"xmax"}), 350);
  const Results results = solved(model, mesh);

  CHECK(results.mesh.value().elements == 12);
  CHECK_THAT(results.heat_flows.at(1).power, WithinAbs(0, 1e-9));
  CHECK_THAT(results.temperatures.at(1).mean, WithinAbs(350, 1e-9));
  CHECK(!warns(results, "coarse-mesh"));
}

}  // namespace
}  // namespace fieldfare::testing
