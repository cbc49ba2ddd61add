#include "models.hpp"

namespace fieldfare::testing {
namespace {

using enum BoundaryKind;

/// An eighth of a ball of radius 1 (region 1), in a cube whose far sides are `reach` away. Cells grow with distance.
mesh::Mesh ball_in_octant(double reach) {
  constexpr double core = 1.0 / 3;
  const auto map = [=](const Vec3& p) {
    const double shell = std::ranges::max(p), length = std::hypot(p[0], p[1], p[2]);
    if (shell == 0) return p;
    const double outward = (shell - core) / (1 - core);
    const double roundness = shell < core ? shell / core : 1 - outward;
    const double scale =
        (shell < core ? 1 / core : std::pow(reach, outward) / shell) * std::lerp(1, shell / length, roundness);
    return Vec3{p[0] * scale, p[1] * scale, p[2] * scale};
  };
  return box_mesh({.bricks = {9, 9, 9}, .order = 2, .map = map, .region = [](const Vec3& p) {
                     return std::ranges::max(p) < core ? 1 : 2;
                   }});
}

TEST_CASE("layers between plates give the series capacitance, their energies and their fields", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const int order = GENERATE(1, 2, 3);
  Model model =
      model_of(StudyKind::electrostatics, {boundary(terminal, on({"xmin"})), boundary(terminal, on({"xmax"}))}, order);
  model.materials["crystal"].permittivity = {4, 9, 25};
  model.regions = {{"region 2", "crystal"}};
  model.monitors = {{"inside", {2, 0.3, 0.6}}};
  model.field_monitors = {{"fields"}};

  const Results results = solved(model, two_blocks(), device);

  // The potential is linear in each layer, so only the solver leaves an error.
  const double exact = 2.0 / 3 * vacuum_permittivity;
  const auto& matrix = results.capacitance.value().matrix;
  CHECK_THAT(matrix[0][0], WithinRel(exact, 1e-11));
  CHECK_THAT(matrix[0][1], WithinRel(-exact, 1e-11));
  CHECK_THAT(matrix[1][1], WithinRel(exact, 1e-11));
  CHECK_THAT(results.energies.at(0).energy[0], WithinRel(exact / 3, 1e-6));
  CHECK_THAT(results.energies.at(1).energy[1], WithinRel(exact / 6, 1e-6));
  CHECK_THAT(results.points.at(0).potential[0], WithinAbs(1.0 / 6, 1e-7));
  CHECK_THAT(results.points.at(0).electric_field[1][0], WithinAbs(-1.0 / 6, 1e-6));
  CHECK(results.run.error_estimate < 1e-10);
  CHECK(results.warnings.empty());

  const MeshFields& fields = results.mesh_fields.value();
  CHECK(fields.order == order);
  const std::vector<float>&potential = field_of(results, "potential"), &field = field_of(results, "electric_field");
  CHECK(worst_at_nodes(results, [&](std::size_t node, const Vec3& p) {
          return potential[node] - std::max(1 - 2 * p[0] / 3, (3 - p[0]) / 6);
        }) < 1e-6);
  // Each side of the interface keeps its own field.
  double worst = 0;
  for (std::size_t slot = 0; const std::size_t node : fields.cells)
    worst = std::max(worst, std::abs(field[3 * node] -
                                     (fields.regions[slot++ / mesh::nodes_of_order(order)] == 1 ? 2.0 / 3 : 1.0 / 6)));
  CHECK(worst < 1e-5);
}

TEST_CASE("a conductor may be a sheet or a volume inside the mesh", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const mesh::Mesh mesh = box_mesh({.bricks = {5, 2, 2}, .size = {5, 1, 1}, .jitter = 0.1, .region = [](const Vec3& p) {
                                      return p[0] < 1 ? 1 : p[0] < 3 ? 2 : 3;
                                    }});
  Model model = model_of(StudyKind::electrostatics, {boundary(ground, on({"xmin", "xmax"}))});
  double exact = 1 + 1.0 / 2;

  SECTION("a sheet") {
    model.boundaries.push_back(boundary(terminal, in_box({1, 0, 0}, {1, 1, 1})));
    exact = 1 + 1.0 / 4;
  }
  SECTION("a volume group") { model.boundaries.push_back(boundary(terminal, on({"region 2"}))); }
  SECTION("metal that the terminal touches") {
    model.regions = {{"region 2", "pec"}};
    model.boundaries.push_back(boundary(terminal, in_box({3, 0, 0}, {3, 1, 1})));
  }
  const Results results = solved(model, mesh, device);

  CHECK_THAT(results.capacitance.value().matrix[0][0], WithinRel(exact * vacuum_permittivity, 1e-9));
  CHECK(results.run.error_estimate < 1e-8);  // No mean is taken across the conductor.
}

TEST_CASE("an open boundary gives the capacitance of a sphere in free space", "[card]") {
  const Device device = GENERATE(from_range(available_devices()));
  const Model model = model_of(StudyKind::electrostatics,
                               {boundary(terminal, on({"region 1"})), boundary(open, on({"xmax", "ymax", "zmax"}))});

  const Results results = solved(model, ball_in_octant(3), device);

  // Grounded walls would add 40%. The condition is exact for a sphere, so what is left is the mesh's.
  CHECK_THAT(8 * results.capacitance.value().matrix[0][0], WithinRel(4 * pi * vacuum_permittivity, 1e-3));
  CHECK(results.warnings.empty());
}

TEST_CASE("a grounded plane goes on beyond the open walls") {
  // A quarter of a plate that lies over the plane, with the walls near and then far.
  const auto with_reach = [](int reach) {
    Model model = model_of(StudyKind::electrostatics, {boundary(terminal, in_box({0, 0, 1}, {1, 1, 1}))}, 1);
    model.mesh.file.clear();
    model.domain.walls[0][0].kind = model.domain.walls[1][0].kind = WallKind::pmc;
    model.domain.walls[2][0].kind = WallKind::pec;
    mesh::Mesh mesh = box_mesh({.bricks = {reach, reach, reach}, .size = {1.0 * reach, 1.0 * reach, 1.0 * reach}});
    for (int side = 0; side < 6; ++side) mesh.groups[side].name.insert(0, "domain.");
    const Results results = solved(model, mesh);
    CHECK(!warns(results, "open-boundary"));
    return results.capacitance.value().matrix[0][0] / vacuum_permittivity;
  };

  // The near walls are only twice as far as the plate's corner. Its higher multipoles leave this much.
  CHECK_THAT(with_reach(4), WithinRel(with_reach(16), 2.5e-3));
}

TEST_CASE("open faces that do not surround the conductors are a warning") {
  const Model model =
      model_of(StudyKind::electrostatics, {boundary(terminal, on({"xmin"})), boundary(open, on({"xmax"}))});
  CHECK(warns(solved(model, two_blocks()), "open-boundary"));
}

TEST_CASE("conductors that touch or float are named") {
  const mesh::Mesh mesh = box_mesh(
      {.bricks = {5, 1, 1}, .size = {5, 1, 1}, .region = [](const Vec3& p) { return 1 + static_cast<int>(p[0]); }});
  Model model = model_of(StudyKind::electrostatics, {boundary(terminal, on({"xmin"}))});
  CHECK_THAT(refusal_of(model, mesh), says("\"xmin\" has nothing for its field to end on"));

  model.boundaries.push_back(boundary(ground, on({"ymin"})));
  CHECK_THAT(refusal_of(model, mesh), says("the terminal \"xmin\" is shorted to the ground \"ymin\""));

  model.boundaries.back() = boundary(terminal, on({"xmax"}));
  model.regions = {{"region 3", "pec"}};
  CHECK_THAT(refusal_of(model, mesh), says("the conductor \"region 3\" at (") && says("is floating"));

  model.regions.clear();
  model.domain.background = "pec";
  CHECK_THAT(refusal_of(model, mesh), says("\"xmax\" is shorted to the terminal \"xmin\""));
}

TEST_CASE("a piece of the mesh with no conductor is named") {
  mesh::Mesh mesh = box_mesh({.bricks = {2, 1, 1}});
  const int first = static_cast<int>(mesh.nodes.size());
  mesh.nodes.append_range(std::array<Vec3, 4>{{{5, 0, 0}, {6, 0, 0}, {5, 1, 0}, {5, 0, 1}}});
  mesh.cells.nodes.append_range(std::array{first, first + 1, first + 2, first + 3});
  const Model model =
      model_of(StudyKind::electrostatics, {boundary(terminal, on({"xmin"})), boundary(ground, on({"xmax"}))});

  CHECK_THAT(refusal_of(model, mesh), says("at (5.25, 0.25, 0.25) m is floating"));
}

}  // namespace
}  // namespace fieldfare::testing
