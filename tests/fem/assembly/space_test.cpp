#include "fieldfare/fem/space/space.hpp"

#include "fieldfare/fem/space/prolongation.hpp"
#include "specimen.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace fieldfare::fem {
namespace {

std::vector<int> nodes_where(const Specimen& specimen, const std::function<bool(const Vec3&)>& holds) {
  std::vector<int> nodes;
  for (int node = 0; node < specimen.space.node_count(); ++node) {
    if (holds(specimen.positions[node])) nodes.push_back(node);
  }
  return nodes;
}

TEST_CASE("cells that share a node agree on where it is") {
  const int order = GENERATE(1, 2, 3), geometry = GENERATE(1, 2, 3);
  const Specimen cube(Device::cpu(), jittered_cube(geometry, bend), order);
  const SpaceView space = cube.space.view();
  CHECK(cube.space.node_count() == (3 * order + 1) * (3 * order + 1) * (4 * order + 1));

  std::vector<double> misses;
  for (int node = 0; node < cube.space.node_count(); ++node) {
    int before = -1;
    for (const Incidence at : space.cells_at(node)) {
      REQUIRE((at.cell() > before && space.nodes_of(at.cell())[at.local()] == node));
      before = at.cell();
      const Vec3 seen = cell_map(space.mesh, at.cell(), kernels::node_weights<3>(order, at.local())).position;
      for (int p = 0; p < 3; ++p) misses.push_back(seen[p] - cube.positions[node][p]);
    }
  }
  CHECK(std::ssize(misses) == 3 * space.cell_nodes.size());
  CHECK(largest_of(misses) < rounding);
}

TEST_CASE("a field's samples reproduce a polynomial of its order") {
  const int order = GENERATE(1, 2, 3);
  const Specimen cube(Device::cpu(), jittered_cube(), order);
  const auto base = [](const Vec3& point) { return 0.3 + point[0] - 2 * point[1] + 0.5 * point[2]; };
  const auto field =
      cube.interpolate([&](const Vec3& point, int which) { return which * std::pow(base(point), order); }, 2);
  const mesh::Barycentric at{0.1, 0.2, 0.3, 0.4};
  std::vector<double> misses;
  for (int cell = 0; cell < cube.space.cell_count(); ++cell) {
    const CellMap map = cell_map(cube.topology.view(), cell, at);
    const Sample sample = cube.space.view().sample(field, 2, 1, cell, at, map);
    const double slope = order * std::pow(base(map.position), order - 1);
    misses.append_range(std::array{sample.value - std::pow(base(map.position), order), sample.gradient[0] - slope,
                                   sample.gradient[1] + 2 * slope, sample.gradient[2] - 0.5 * slope});
  }
  CHECK(largest_of(misses) < rounding);
}

TEST_CASE("the nodes on vertices, edges, faces and cells are those that lie there", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  Specimen cube(device, jittered_cube(), GENERATE(1, 2, 3));
  const auto on = [&](int dimension, const std::vector<int>& entities) {
    return to_host(nodes_on(cube.stream, cube.space, dimension, Buffer<int>(cube.stream, entities).view()));
  };
  const auto on_axis = [](const Vec3& point) { return point[0] + point[1] < rounding; };
  const auto at_origin = [](const Vec3& point) { return point[0] + point[1] + point[2] < rounding; };
  const auto vertices = to_host(cube.topology.vertices);
  std::vector<int> edges;
  for (int edge = 0; const auto [a, b] : to_host(cube.topology.edge_vertices)) {
    if (on_axis(vertices[a]) && on_axis(vertices[b])) edges.push_back(edge);
    ++edge;
  }
  const int origin = static_cast<int>(std::ranges::find_if(vertices, at_origin) - vertices.begin());

  CHECK(on(0, {origin, origin}) == nodes_where(cube, at_origin));
  CHECK(on(1, edges) == nodes_where(cube, on_axis));
  CHECK(on(2, cube.topology.members[3]) ==
        nodes_where(cube, [](const Vec3& point) { return point[1] > 1 - rounding; }));
  CHECK(on(3, cube.topology.members[7]) ==
        nodes_where(cube, [](const Vec3& point) { return point[2] > 0.5 - rounding; }));
  CHECK(on(2, {}).empty());
}

TEST_CASE("prolongation keeps a polynomial of the lower order", "[card]") {
  const Device device = GENERATE(from_range(testing::available_devices()));
  const auto [low, high] = GENERATE(table<int, int>({{1, 2}, {2, 3}, {1, 3}}));
  Specimen cube(device, jittered_cube(), low);
  const Space higher(cube.stream, cube.topology, high);
  const Field field = [low](const Vec3& point, int) {
    return std::pow(0.2 + point[0] - point[1] + 0.6 * point[2], low);
  };

  const auto matrix = prolongation(cube.stream, cube.space, higher);
  kernels::validate<double>(cube.stream, matrix);
  Buffer<double> prolonged(cube.stream, higher.node_count(), unset);
  kernels::multiply(cube.stream, matrix, cube.upload(cube.interpolate(field)).view(), prolonged.view());

  std::vector<double> exact;
  for (const Vec3& point : to_host(node_positions(cube.stream, higher))) exact.push_back(field(point, 0));
  CHECK(largest_difference(to_host(prolonged), exact) < rounding);
}

TEST_CASE("sums by region take each cell once", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const int regions = GENERATE(1, 3, 400), cells = GENERATE(1, 5001);
  std::vector<int> cell_regions;
  std::vector<double> values, exact(Index{2} * regions);
  for (int cell = 0; cell < cells; ++cell) {
    const Index region = cell_regions.emplace_back(cell * cell % regions);
    exact[2 * region] += values.emplace_back(1);
    exact[2 * region + 1] += values.emplace_back(cell);
  }
  CHECK(sum_by_region(stream, Buffer(stream, cell_regions).view(), regions, Buffer(stream, values).view(), 2) == exact);
}

}  // namespace
}  // namespace fieldfare::fem
