// Lengths are in metres. Flat-sided volumes and areas are exact; curved ones are within what elements of order 2 miss.
#include "fieldfare/io/gmsh/mesher.hpp"

#include <cstdlib>
#include <format>
#include <random>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/io/files.hpp"
#include "fieldfare/io/gmsh/outlines.hpp"
#include "fieldfare/io/gmsh/workshop.hpp"
#include "fieldfare/io/toml/reader.hpp"
#include "support/mesh_measures.hpp"
#include "support/meshes.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

namespace fieldfare::io::gmsh {
namespace {

using testing::MeasuredMesh;
using testing::says;

/// Each shape is the inside of an inline table.
Model model_of(const std::string& kind, const std::vector<std::string>& shapes, const std::string& rest) {
  std::string text = "format = 1\nlength_unit = \"m\"\nshapes = [\n";
  for (const std::string& shape : shapes) text += "{" + shape + "},\n";
  return toml::parse_model(
      std::format("{}]\n{}\nstudy.kind = \"{}\"\n[materials.stone]\npermittivity = 4\nthermal_conductivity = 2\n", text,
                  rest, kind),
      "test.toml");
}

Model heat_model(const std::vector<std::string>& shapes, const std::string& on = "\"a\"") {
  return model_of(
      "heat", shapes,
      "mesh.max_size = 1\nboundaries = [{kind = \"convection\", coefficient = 1, ambient = \"300 K\", on = " + on +
          "}]");
}

Model capacitance_model(const std::vector<std::string>& shapes, const std::string& domain) {
  return model_of("electrostatics", shapes,
                  "boundaries = [{kind = \"terminal\", on = \"a\"}]\ndomain = {" + domain + "}");
}

auto exactly(double value) { return WithinRel(value, 1e-9); }
auto closely(double value) { return WithinRel(value, 1e-3); }

TEST_CASE("a later shape wins, and names select what is left") {
  const MeasuredMesh built(mesh_shapes(heat_model(
      {R"(name = "a", material = "stone", box = {from = [0, 0, 0], to = [4, 2, 1]}, subtract = "drill")",
       R"(name = "b", material = "copper", box = {from = [3, 0, 0.5], to = [4, 2, 2]})",
       R"(name = "notch", material = "vacuum", box = {from = [0, 0, 0.5], to = [0.5, 2, 2]})",
       R"(name = "drill", box = {from = [1, 0.5, -1], to = [1.5, 1, 2]}, repeat = {count = 2, offset = [1, 0, 0]})",
       R"(material = "stone", box = {from = [9, 0, 0], to = [10, 1, 1]})",
       R"(name = "cover", material = "stone", box = {from = [9, 0, 0], to = [10, 1, 1]})"})));
  CHECK_THAT(built.measure(3, "a"), exactly(8 - 1 - 0.5 - 0.5));
  CHECK_THAT(built.measure(3, "b"), exactly(3));
  CHECK_THAT(built.measure(2, "b"), exactly(2 + 3 + 3 + 2));
  CHECK_THAT(built.measure(2, "b.zmin"), exactly(2));
  CHECK_THAT(built.measure(2, "a.zmin"), exactly(7.5));
  CHECK_THAT(built.measure(2, "notch"), exactly(2));
  CHECK_THAT(built.measure(2, "drill"), exactly(4));
  CHECK(built.mesh.groups[find_groups(built.mesh, "b", {3}, {})[0]].material == "copper");
  CHECK(built.mesh.order() == 1);
  CHECK(built.topology.pieces.size() == 2);
  REQUIRE(built.topology.warnings.size() == 1);
  CHECK(built.topology.warnings[0].code == "shape-lost");
}

TEST_CASE("every kind of body keeps its volume, however it is placed") {
  const MeasuredMesh built(mesh_shapes(heat_model(
      {R"(name = "a", material = "stone", sphere = {center = [0, 0, 0], radius = 1}, transform = {scale = [1, 1.5, 1], translate = [-4, 0, 0]})",
       R"(name = "rod", material = "stone", cylinder = {from = [0, 0, 0], to = [1, 2, 2], radius = 0.5})",
       R"(name = "slab", material = "stone", box = {from = [0, 0, 0], to = [1, 2, 3]}, transform = {rotate = {axis = [1, 2, 3], angle = "40 deg"}, translate = [6, 0, 0]})",
       R"(name = "bow", material = "stone", polygon = {normal = "z", at = 6, height = -1, points = [[0, 0], [2, 2], [2, 0], [0, 2]]})",
       R"(name = "ring", material = "stone", path = {normal = "y", at = 6, height = 1, width = 1, points = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0]]})",
       R"(name = "wire", material = "stone", wire = {radius = 0.5, points = [[0, -4, 0], [2, -4, 0], [2, -4, 2]]})"})));
  CHECK_THAT(built.measure(3, "a"), closely(2 * pi));
  CHECK_THAT(built.measure(3, "rod"), closely(0.75 * pi));
  CHECK_THAT(built.measure(3, "slab"), exactly(6));
  CHECK_THAT(built.measure(3, "bow"), exactly(2));
  CHECK_THAT(built.measure(3, "ring"), exactly(12));
  // Two rods less their quarter of Steinmetz's solid, and a ball and a quarter.
  CHECK_THAT(built.measure(3, "wire"), closely(pi - 4.0 / 3 / 8 + 1.25 * pi / 6));
  CHECK(built.topology.warnings.empty());
}

TEST_CASE("conductors are hollows and sheets in a domain that cuts them off") {
  const MeasuredMesh built(mesh_shapes(
      capacitance_model({R"(name = "a", material = "pec", box = {from = [1, 1, 2], to = [3, 3, 2]})",
                         R"(name = "under", material = "stone", box = {from = [-9, -9, -9], to = [9, 9, 2]})",
                         R"(name = "plug", material = "stone", box = {from = [1, 1, 1.5], to = [2, 2, 2.5]})",
                         R"(name = "post", material = "copper", box = {from = [4, 1, -1], to = [5, 2, 3]})"},
                        R"(box = {from = [0, 0, 0], to = [6, 4, 4]}, walls = "pec")")));
  CHECK_THAT(built.measure(2, "a"), exactly(3));
  CHECK_THAT(built.measure(2, "post"), exactly(13));
  CHECK_THAT(built.measure(2, "domain.zmin"), exactly(23));
  CHECK_THAT(built.measure(3, "under"), exactly(48 - 2 - 0.5));
  CHECK_THAT(built.measure(3, "background"), exactly(48 - 1 - 0.5));
  CHECK_THAT(built.volume(), exactly(93));
  CHECK(built.topology.warnings.empty());

  // Cells are small at the free rim of the sheet.
  const mesh::TopologyView view = built.topology.view();
  int on_rim = 0;
  for (Index vertex = 0; vertex < view.vertices.size(); ++vertex)
    on_rim += std::abs(view.vertices[vertex][0] - 3) + std::abs(view.vertices[vertex][2] - 2) < 1e-9 ? 1 : 0;
  CHECK(on_rim > 20);
}

TEST_CASE("a thin coat on a ball gets its own material, and sound cells") {
  const MeasuredMesh built(mesh_shapes(
      capacitance_model({R"(name = "coat", material = "stone", sphere = {center = [0.01, 0, 0], radius = 1.05})",
                         R"(name = "a", material = "pec", sphere = {center = [0, 0, 0], radius = 1})"},
                        R"(padding = 1, walls = "pec")")));
  CHECK_THAT(built.measure(3, "coat"), closely(4 * pi / 3 * (std::pow(1.05, 3) - 1)));
  CHECK(built.topology.warnings.empty());
}

TEST_CASE("the boxes of selections are imprinted") {
  const MeasuredMesh built(mesh_shapes(heat_model(
      {R"(name = "a", material = "stone", box = {from = [0, 0, 0], to = [4, 4, 1]})"},
      R"([{box = {from = [0.3, 0.3, 0.9999], to = [1.1, 9, 1.0001]}}, {box = {from = [2.7, 1.3, 0], to = [2.7, 1.3, 0]}}, {box = {from = [3.3, 0, 0], to = [3.3, 4, 0]}}])")));
  const auto is_vertex = [&](const Vec3& point) {
    return std::ranges::any_of(to_host(built.topology.vertices), [&](const Vec3& vertex) {
      return mesh::largest_part(mesh::difference(vertex, point)) < 1e-9;
    });
  };
  CHECK((is_vertex({0.3, 0.3, 1}) && is_vertex({1.1, 4, 1}) && is_vertex({2.7, 1.3, 0}) && is_vertex({3.3, 4, 0})));
  CHECK(!is_vertex({0.3, 0.3, 0.9999}));
  CHECK_THAT(built.volume(), exactly(16));
}

TEST_CASE("sizes are obeyed") {
  Model model =
      heat_model({R"(name = "a", material = "stone", box = {from = [0, 0, 0], to = [6, 3, 3]})",
                  R"(name = "b", material = "stone", box = {from = [0, 0, 0], to = [2, 2, 2]}, max_size = 0.4)"});
  model.mesh.refinement = 2;
  const MeasuredMesh built(mesh_shapes(model));
  // The edge of a regular tetrahedron of the mean volume. Gmsh's come out about a fifth longer than it is asked for.
  const auto size_in = [&](const char* name) {
    return std::cbrt(6 * std::sqrt(2) * built.measure(3, name) /
                     static_cast<double>(built.topology.members[find_groups(built.mesh, name, {3}, {})[0]].size()));
  };
  CHECK_THAT(size_in("b"), WithinRel(0.24, 0.2));
  // The rest grows from there to 0.5.
  CHECK_THAT(size_in("a"), WithinAbs(0.45, 0.15));
  model.mesh.max_size = 1e-3;
  CHECK_THAT(testing::refusal([&] { mesh_shapes(model); }), says("too many"));
}

TEST_CASE("imported bodies are meshed, and their names and paths are never run") {
  const testing::Scratch folder;
  const Workshop workshop;
  REQUIRE(!workshop.run(
      "SetFactory(\"OpenCASCADE\");\nCone(1) = {0, 0, 0, 0, 0, 1000, 1000, 500};\nSave \"cone.step\";\n"));
  const auto path = folder / "cone\"); Error(\"run.step";
  copy_file(workshop / "cone.step", path);
  Model model = heat_model(
      {std::format(
           R"(name = "a", material = "stone", import = {{file = '{}'}}, transform = {{scale = 2, rotate = {{y = "90 deg", z = "180 deg"}}, translate = [-3, 0, 0]}})",
           path.string()),
       std::format(
           R"(name = '"; Error("run");', material = "stone", import = {{file = '{}', unit = "mil"}}, transform = {{scale = 50, translate = [0, 9, 0]}})",
           path.string())});
  Mesh hollow;
  testing::add_ball(hollow, {0, 0, 0}, 2, 2);
  testing::add_box(hollow, {0, 0, 0}, {0.5, 0.5, 0.5});
  model.shapes.push_back({.name = "hollow", .material = "stone", .geometry = testing::polyhedron(hollow)});
  const MeasuredMesh built(mesh_shapes(model));
  const double cone = pi / 3 * 1.75;
  CHECK_THAT(built.measure(3, "a"), closely(8 * cone));
  CHECK_THAT(built.measure(2, "a.xmin"), WithinRel(pi, 0.03));
  CHECK_THAT(built.measure(3, model.shapes[1].name), closely(std::pow(1.27, 3) * cone));
  CHECK_THAT(built.measure(3, "hollow"), exactly(32.0 / 3 - 0.125));

  write_file(path, "ISO-10303-21;\nHEADER;\n");
  CHECK_THAT(testing::refusal([&] { mesh_shapes(model); }), says("cannot use this STEP file"));
}

TEST_CASE("a missing or failing gmsh is reported") {
  const Model model = heat_model({R"(name = "a", material = "stone", box = {from = [0, 0, 0], to = [1, 1, 1]})"});
  const testing::Scratch folder;
  const auto refusal = [&] {
    const std::string path = std::getenv("PATH");
    setenv("PATH", folder.path().c_str(), 1);
    const std::string message = testing::refusal([&] { mesh_shapes(model); });
    setenv("PATH", path.c_str(), 1);
    return message;
  };
  CHECK_THAT(refusal(), says("apt install gmsh"));
  write_file(folder / "gmsh", "#!/bin/sh\necho 'Error   : out of luck'\nexit 1\n");
  permissions(folder / "gmsh", std::filesystem::perms::owner_all);
  CHECK_THAT(refusal(), says("Gmsh could not mesh them: out of luck"));
}

TEST_CASE("any outline becomes plain areas that hold the same points") {
  std::mt19937 random(3);
  std::uniform_real_distribution anywhere(0.0, 5.0);
  for (int trial = 0; trial < 200; ++trial) {
    // On a lattice, so that sides overlap and corners meet.
    Polygon outline{.points = Loop(3 + trial % 9)};
    for (Vec2& point : outline.points) point = {std::round(anywhere(random)), std::round(anywhere(random))};
    const auto areas = plain_areas(outline.points);
    int wrong = 0;
    for (int sample = 0; sample < 30; ++sample) {
      const Vec3 point{anywhere(random), anywhere(random), 0};
      const auto is_in = [&](const Loop& loop) { return holds(Polygon{.points = loop}, point, 1e-12); };
      const auto holders = std::ranges::count_if(
          areas, [&](const auto& area) { return is_in(area[0]) && std::none_of(area.begin() + 1, area.end(), is_in); });
      wrong += holders == int{is_in(outline.points)} ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace
}  // namespace fieldfare::io::gmsh
