// Binding a model to its mesh, and what holds for every study.
#include <ranges>
#include <utility>

#include "models.hpp"

namespace fieldfare::testing {
namespace {

using enum BoundaryKind;

Model conduction() {
  return model_of(StudyKind::heat,
                  {boundary(temperature, on({"xmin"}), 301), boundary(temperature, on({"xmax"}), 300)});
}

mesh::Mesh with_overlapping_groups() {
  mesh::Mesh mesh = two_blocks();
  mesh::Group surface{.dimension = 2, .tag = 7, .name = "surface"}, all{.tag = 3, .name = "all"};
  surface.elements = std::views::iota(0, mesh.triangles.size()) | std::ranges::to<std::vector>();
  all.elements = std::views::iota(0, mesh.cells.size()) | std::ranges::to<std::vector>();
  mesh.groups.insert(mesh.groups.begin() + 6, surface);
  mesh.groups.push_back(all);
  return mesh;
}

TEST_CASE("names, materials and places that do not fit the mesh are refused") {
  Model model = conduction();
  const mesh::Mesh mesh = with_overlapping_groups();
  model.materials["other"] = {.thermal_conductivity = Vec3{2, 2, 2}};
  model.materials["blank"] = {};
  const auto refused = [&](const std::function<void(Model&)>& edit) {
    Model edited = model;
    edit(edited);
    return refusal_of(edited, mesh);
  };

  CHECK_THAT(refused([](Model& m) { m.boundaries[0].on = on({"xmim"}); }), says("\"xmim\"") && says("xmin"));
  CHECK_THAT(refused([](Model& m) { m.regions = {{"xmin", "other"}}; }), says("needs a volume group"));
  CHECK_THAT(refused([](Model& m) { m.boundaries[0] = boundary(heat_flux, on({"all"})); }),
             says("needs a surface group"));
  CHECK_THAT(refused([](Model& m) { m.regions = {{"all", "solid"}, {"region 2", "other"}}; }), says("two materials"));
  CHECK_THAT(refused([](Model& m) { m.regions = {{"all", "blank"}}; }), says("`thermal_conductivity` of \"blank\""));
  CHECK_THAT(refused([](Model& m) {
               m.domain.background = "vacuum";
               m.regions = {{"region 1", "solid"}};
             }),
             says("the cells of \"region 2\" have no material"));
  CHECK_THAT(refused([](Model& m) { m.boundaries[1].on = on({"xmin"}); }), says("neither is the more specific"));
  CHECK_THAT(refused([](Model& m) { m.boundaries[1].on = in_box({4, 0, 0}, {4, 1, 1}); }),
             says("lies wholly in this box"));
  CHECK_THAT(refused([](Model& m) { m.boundaries[1] = cooled(in_box({1, 0, 0}, {1, 1, 1}), 1, 300); }),
             says("lies inside the mesh"));
  CHECK_THAT(refused([](Model& m) { m.monitors = {{"lost", {3.1, 0, 0}}}; }),
             says("(3.1, 0, 0) m is in no cell") && says("\"lost\""));
}

TEST_CASE("a group that is forgotten in electrostatics is vacuum, with a warning") {
  Model model = model_of(StudyKind::electrostatics, {boundary(terminal, on({"xmin"})), boundary(ground, on({"xmax"}))});
  model.domain.background = "vacuum";
  model.regions = {{"region 1", "solid"}};
  CHECK(warns(solved(model, two_blocks()), "default-material"));
}

TEST_CASE("the more specific selection takes the faces, in any order") {
  Model model =
      model_of(StudyKind::heat, {boundary(heat_flux, on({"surface"}), 1), boundary(heat_flux, on({"zmax"}), 1),
                                 boundary(heat_flux, in_box({0, 0, 1}, {1, 1, 1}), 1), cooled(on({"xmin"}), 1, 300),
                                 boundary(heat_flux, on({"xmin"}), 1)});
  std::vector<double> areas{10, 2, 1, -14, 1};  // The last two are equals, and add up.
  if (GENERATE(false, true)) {
    std::ranges::reverse(model.boundaries);
    std::ranges::reverse(areas);
  }

  const Results results = solved(model, with_overlapping_groups());

  for (std::size_t i = 0; i < areas.size(); ++i) CHECK_THAT(results.heat_flows.at(i).power, WithinRel(areas[i], 1e-6));
  const auto& found = results.temperatures;
  CHECK(found.at(2).region == "all");
  CHECK_THAT(found[2].mean, WithinRel((found[0].mean + 2 * found[1].mean) / 3, 1e-12));
}

TEST_CASE("a box that cuts through faces is a warning") {
  Model model = conduction();
  model.boundaries.push_back(boundary(heat_flux, in_box({0, 0, 1}, {1.9, 1, 1}), 1));
  CHECK(warns(solved(model, two_blocks()), "ragged-box"));
}

TEST_CASE("the results have the same bits with any number of threads") {
  Model model = conduction();
  model.heat_sources = {{.on = on({"region 2"}), .power = 1}};
  model.boundaries.push_back(cooled(on({"ymax"}), 3, 280));
  const mesh::Mesh mesh = two_blocks(4);

  const Results one = solved(model, mesh, Device::cpu(1)), three = solved(model, mesh, Device::cpu(3));

  CHECK(one.heat_flows.at(2).power == three.heat_flows.at(2).power);
  CHECK(one.temperatures.at(1).mean == three.temperatures.at(1).mean);
  CHECK(one.run.error_estimate == three.run.error_estimate);
}

TEST_CASE("what cannot be reached or cannot be true is a warning") {
  Model model = conduction();
  model.study.solver_tolerance = 1e-18;
  CHECK(warns(solved(model, two_blocks()), "rounding"));

  model = conduction();
  model.heat_sources = {{.on = on({"region 2"}), .power = -1e4}};
  CHECK(warns(solved(model, two_blocks()), "below-absolute-zero"));

  model =
      model_of(StudyKind::elasticity, {boundary(fixed, on({"xmin"})), boundary(pressure, on({"xmax"}), steel_young)});
  CHECK(warns(solved(model, two_blocks()), "large-displacement"));
}

TEST_CASE("a solve that is cut short gives no result") {
  double done = 0;
  const ProgressSink stop_early = [&](const Progress& progress) {
    CHECK(std::exchange(done, progress.done) <= progress.done);
    return progress.iterations < 2;
  };
  CHECK_THROWS_AS(fem::solve(conduction(), two_blocks(3), {}, stop_early), SolveError);
}

TEST_CASE("the forecast gives the peak of memory within a quarter, and a run that cannot fit does not start",
          "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const int order = GENERATE(1, 2, 3);
  const StudyKind kind = GENERATE(StudyKind::heat, StudyKind::elasticity);
  Model model = kind == StudyKind::heat
                    ? conduction()
                    : model_of(kind, {boundary(fixed, on({"xmin"})), boundary(pressure, on({"xmax"}), 1)});
  model.study.order = order;
  model.study.solver_tolerance = 1e-2;
  const mesh::Mesh mesh = two_blocks((kind == StudyKind::heat ? 12 : 9) / order);

  const fem::Forecast forecast = fem::forecast(model, mesh, {device});
  const Results results = solved(model, mesh, device);

  CAPTURE(order, kind);
  CHECK(forecast.unknowns == results.mesh.value().unknowns);
  CHECK_THAT(static_cast<double>(forecast.peak_bytes) / static_cast<double>(results.run.peak_bytes),
             WithinAbs(1, 0.25));
  CHECK_THROWS_AS(fem::solve(model, mesh, {device, forecast.peak_bytes - 1}), MemoryError);
}

}  // namespace
}  // namespace fieldfare::testing
