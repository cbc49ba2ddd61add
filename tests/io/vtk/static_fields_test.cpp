#include "fieldfare/io/vtk/static_fields.hpp"

#include <cstring>

#include "fieldfare/mesh/tetrahedron.hpp"
#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

template <class Value>
std::vector<Value> array_named(const std::string& file, const std::string& name) {
  const std::size_t offset = std::stoul(file.substr(file.find("offset=\"", file.find("Name=\"" + name + '"')) + 8));
  const char* block = &file[file.find("\n_") + 2 + offset];
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, block, sizeof bytes);
  std::vector<Value> values(bytes / sizeof(Value));
  std::memcpy(values.data(), block + sizeof bytes, bytes);
  return values;
}

/// Adds a cell whose nodes lie at whole numbers, with x + 10 y + 100 z as its field.
void add_cell(MeshFields& fields, double x, bool mirrored) {
  for (int node = 0; node < mesh::nodes_of_order(fields.order); ++node) {
    const mesh::Int4 point = mesh::lattice_point(fields.order, node);
    const Vec3 place{x + point[mirrored ? 2 : 1], 1.0 * point[mirrored ? 1 : 2], 1.0 * point[3]};
    fields.cells.push_back(static_cast<int>(fields.nodes.size()));
    fields.nodes.push_back(place);
    fields.at_nodes[0].values.push_back(static_cast<float>(place[0] + 10 * place[1] + 100 * place[2]));
  }
  fields.regions.push_back(static_cast<int>(x));
}

}  // namespace

TEST_CASE("a cell is right-handed and has its nodes where VTK expects them") {
  // From vtkLagrangeTetra::GetParametricCoords in VTK 9, times the order, as x + 10 y + 100 z.
  const auto [order, expected] = GENERATE(table<int, std::vector<float>>(
      {{1, {0, 1, 10, 100}},
       {2, {0, 2, 20, 200, 1, 11, 10, 100, 101, 110}},
       {3, {0, 3, 30, 300, 1, 2, 12, 21, 20, 10, 100, 200, 102, 201, 120, 210, 101, 111, 110, 11}}}));
  MeshFields fields{.order = order, .at_nodes = {{"potential", "a<b"}}};
  add_cell(fields, 5, false);
  add_cell(fields, 0, GENERATE(false, true));
  const std::string file = io::vtk::format_fields(fields, Box{{0, 0, 0.5}, {4, 1, 0.5}});

  const auto places = array_named<Vec3>(file, "points");
  const auto values = array_named<float>(file, "potential_a_b");
  std::vector<float> found;
  for (const int node : array_named<int>(file, "connectivity")) {
    found.push_back(values[node]);
    CHECK(places[node][0] + 10 * places[node][1] + 100 * places[node][2] == values[node]);
  }
  CHECK(found == expected);
  CHECK(array_named<int>(file, "region") == std::vector{0});
  CHECK(array_named<std::uint8_t>(file, "types").at(0) == (order == 1 ? 10 : 71));
}

TEST_CASE("a grid is cut to the lines around the box") {
  GridFields fields{.coordinates = {{{0, 1, 2, 3}, {0, 1}, {0, 1, 2}}}, .at_nodes = {{"potential"}}};
  for (int node = 0; node < 24; ++node) fields.at_nodes[0].values.push_back(static_cast<float>(node));
  const std::string file = io::vtk::format_fields(fields, Box{{1.5, 1, 1}, {1.5, 9, 2}});
  CHECK(array_named<double>(file, "x") == std::vector<double>{1, 2});
  CHECK(array_named<float>(file, "potential") == std::vector<float>{13, 14, 21, 22});
}
