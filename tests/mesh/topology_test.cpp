#include "fieldfare/mesh/topology.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/mesh/locate.hpp"
#include "support/box_mesh.hpp"
#include "support/devices.hpp"
#include "support/mesh_measures.hpp"
#include "support/messages.hpp"

namespace fieldfare::mesh {
namespace {

using testing::box_mesh;
using testing::MeasuredMesh;
using testing::says;

/// The unit cube as a quarter of a pipe, with radii 1 and 2.
Vec3 bent(const Vec3& p) { return {(1 + p[0]) * std::cos(pi / 2 * p[1]), (1 + p[0]) * std::sin(pi / 2 * p[1]), p[2]}; }

/// The same mesh with its nodes, its cells and each cell's corners in a random order.
Mesh shuffled(const Mesh& mesh, unsigned seed) {
  std::mt19937 random(seed);
  const auto permutation = [&](int size) {
    std::vector<int> places(size);
    std::ranges::iota(places, 0);
    std::ranges::shuffle(places, random);
    return places;
  };
  const std::vector<int> node_to = permutation(static_cast<int>(mesh.nodes.size())),
                         cell_to = permutation(mesh.cells.size());
  Mesh result = mesh;
  for (std::size_t node = 0; node < node_to.size(); ++node) result.nodes[node_to[node]] = mesh.nodes[node];
  for (int& node : result.triangles.nodes) node = node_to[node];
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    const std::vector<int> turn = permutation(4);
    for (int node = 0; node < mesh.cells.width; ++node) {
      const Int4 p = lattice_point(mesh.order(), node);
      const int place = node_at(mesh.order(), {p[turn[0]], p[turn[1]], p[turn[2]], p[turn[3]]});
      result.cells.nodes[cell_to[cell] * mesh.cells.width + place] = node_to[mesh.cells[cell][node]];
    }
  }
  for (Group& group : result.groups) {
    if (group.dimension < 3) continue;
    for (int& cell : group.elements) cell = cell_to[cell];
    std::ranges::sort(group.elements);
  }
  return result;
}

/// Two boxes with no node in common.
Mesh two_boxes(const testing::BoxMesh& first, testing::BoxMesh second, const Vec3& shift) {
  second.map = [&](Vec3 point) {
    add_scaled(point, 1, shift);
    return first.map ? first.map(point) : point;
  };
  Mesh mesh = box_mesh(first);
  const Mesh other = box_mesh(second);
  for (const int node : other.cells.nodes) mesh.cells.nodes.push_back(node + static_cast<int>(mesh.nodes.size()));
  mesh.nodes.append_range(other.nodes);
  return mesh;
}

Mesh one_cell(int order) {
  Mesh mesh{.cells = {.width = nodes_of_order(order)}};
  for (int node = 0; node < mesh.cells.width; ++node) {
    const Barycentric weights = kernels::node_weights<3>(order, node);
    mesh.nodes.push_back({weights[1], weights[2], weights[3]});
    mesh.cells.nodes.push_back(node);
  }
  return mesh;
}

template <class T>
bool rises(const std::vector<T>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
}

TEST_CASE("the tables of a box agree with one another and with Euler's formula", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const Topology topology = build_topology(stream, shuffled(box_mesh({.bricks = {7, 5, 6}, .jitter = 0.15}), 1));
  CHECK(topology.vertex_count() == 8 * 6 * 7);
  CHECK(topology.vertex_count() - topology.edge_count() + topology.face_count() - topology.cell_count() == 1);
  CHECK(topology.boundary_faces.size() == Index{4} * (35 + 42 + 30));
  CHECK(topology.pieces.size() == 1);
  CHECK(topology.warnings.empty());

  const auto cells = to_host(topology.cell_vertices);
  const auto edges = to_host(topology.edge_vertices);
  const auto faces = to_host(topology.face_vertices);
  CHECK((rises(cells) && rises(edges) && rises(faces)));
  const auto cell_edges = to_host(topology.cell_edges);
  const auto cell_faces = to_host(topology.cell_faces);
  std::vector<Int2> sides(faces.size(), {none, none});
  std::vector<std::vector<int>> stars(topology.vertex_count());
  bool consistent = true;
  for (int cell = 0; const Int4& v : cells) {
    for (int edge = 0; edge < 6; ++edge) {
      const auto [a, b] = corners_of_edge(edge);
      consistent &= v[a] < v[b] && edges[cell_edges[cell][edge]] == Int2{v[a], v[b]};
    }
    for (int corner = 0; corner < 4; ++corner) {
      const auto [a, b, c] = corners_of_face(corner);
      const int face = cell_faces[cell][corner];
      consistent &= faces[face] == Int3{v[a], v[b], v[c]};
      sides[face][sides[face][0] == none ? 0 : 1] = cell;
      stars[v[corner]].push_back(cell);
    }
    ++cell;
  }
  CHECK(consistent);
  CHECK((to_host(topology.face_cells) == sides));
  CHECK(std::ranges::equal(to_host(topology.star_cells), stars | std::views::join));
}

TEST_CASE("the topology depends neither on the order of the input nor on the device", "[card]") {
  const int order = GENERATE(1, 2, 3);
  const Mesh mesh =
      box_mesh({.bricks = {4, 6, 3}, .order = order, .jitter = 0.1, .map = bent, .region = [](const Vec3& p) {
                  return p[0] < 0.5 ? 1 : 2;
                }});
  Stream alone(Device::cpu(1)), stream(GENERATE(from_range(testing::available_devices())));
  const Topology one = build_topology(alone, mesh), other = build_topology(stream, shuffled(mesh, order));
  CHECK(one.order == order);
  CHECK((to_host(one.vertices) == to_host(other.vertices)));
  CHECK((to_host(one.cell_faces) == to_host(other.cell_faces)));
  CHECK((to_host(one.curved_nodes) == to_host(other.curved_nodes)));
  CHECK((one.members == other.members));
}

TEST_CASE("vertices follow a Hilbert curve, whose every step is to a neighbour") {
  const MeasuredMesh box(box_mesh({.bricks = {7, 7, 7}, .size = {7, 7, 7}}));
  const std::vector<Vec3> vertices = to_host(box.topology.vertices);
  double longest = 0;
  for (const auto& [a, b] : vertices | std::views::pairwise)
    longest = std::max(longest, inner(difference(a, b), difference(a, b)));
  CHECK_THAT(longest, WithinAbs(1, 1e-12));
}

TEST_CASE("groups keep their measure, and only cells that bend count as curved") {
  const int order = GENERATE(2, 3);
  const auto far_away = [](const Vec3& p) { return Vec3{p[0] + 1e6, p[1], p[2]}; };
  const MeasuredMesh straight(box_mesh({.bricks = {4, 3, 2},
                                        .size = {4, 3, 2e-3},
                                        .order = order,
                                        .jitter = 0.15,
                                        .map = far_away,
                                        .region = [](const Vec3& p) { return p[0] < 1 ? 1 : 2; }}));
  CHECK(straight.topology.order == 1);
  CHECK_THAT(straight.measure(3, "region 2"), WithinRel(18e-3, 1e-9));
  CHECK_THAT(straight.measure(2, "zmax"), WithinRel(12, 1e-9));

  const MeasuredMesh pipe(box_mesh({.bricks = {2, 8, 2}, .order = order, .map = bent}));
  // Straight cells would lose 0.6%.
  CHECK_THAT(pipe.volume(), WithinRel(0.75 * pi, 2e-5));
}

TEST_CASE("a mesh that cannot be solved is refused with the place", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  Mesh mesh = one_cell(1);
  mesh.file = "part.msh";
  mesh.unit = {"mm", 1e-3};
  const auto refusal = [&] { return testing::refusal([&] { build_topology(stream, mesh); }); };
  const auto add_cell = [&](const Vec3& apex) {
    mesh.cells.nodes.append_range(Int4{0, 1, 2, static_cast<int>(mesh.nodes.size())});
    mesh.nodes.push_back(apex);
  };

  SECTION("flat") {
    mesh.nodes[3] = {1, 1, 0};
    mesh.cells.numbers = {17};
    CHECK_THAT(refusal(), says("part.msh: element 17 at (500, 500, 0) mm is flat"));
  }
  SECTION("thin is not flat") {
    mesh.nodes[2][1] = mesh.nodes[3][2] = 1e-7;
    CHECK(refusal() == "(accepted)");
  }
  SECTION("a repeated corner") {
    mesh = one_cell(3);
    mesh.cells.nodes[1] = 0;
    CHECK_THAT(refusal(), says("is flat"));
  }
  SECTION("duplicate") {
    mesh.cells.nodes.append_range(Int4{3, 1, 0, 2});
    CHECK_THAT(refusal(), says("element 2 at (250, 250, 250) mm is a duplicate of element 1"));
  }
  SECTION("three cells on a face") {
    add_cell({0, 0, -1});
    CHECK(refusal() == "(accepted)");
    add_cell({0, 0, -2});
    CHECK_THAT(refusal(), says("(333.333, 333.333, 0) mm belongs to more than two cells"));
  }
  SECTION("folded") {
    add_cell({0.2, 0.2, 0.3});
    CHECK_THAT(refusal(), says("on the same side"));
  }
  SECTION("a group beside the cells") {
    const int dimension = GENERATE(0, 1, 2);
    mesh.nodes.push_back({3, 3, 3});
    mesh.elements(dimension).nodes = {4, 1, 2};
    mesh.elements(dimension).nodes.resize(dimension + 1);
    CHECK(refusal() == "(accepted)");
    mesh.groups.push_back({.dimension = dimension, .tag = 1, .name = "lid", .elements = {0}});
    CHECK_THAT(refusal(), says("group \"lid\" is on no cell"));
  }
  SECTION("curved too much") {
    // The determinant is 1 - 4 y x, where y is how far the middle of edge 01 has moved.
    mesh = one_cell(2);
    mesh.nodes[4][1] = 0.24;
    CHECK(build_topology(stream, mesh).warnings.empty());
    mesh.nodes[4][1] = 0.26;
    CHECK(build_topology(stream, mesh).warnings.at(0).code == "mesh-pinched");
    mesh.nodes[4][1] = 0.4;
    CHECK_THAT(refusal(), says("inverted"));
  }
}

TEST_CASE("bodies that were not fused are found", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const testing::BoxMesh cube{.bricks = {3, 3, 3}}, small{.bricks = {2, 2, 2}, .size = {0.1, 0.1, 0.1}};
  const auto warning = [&](const Mesh& mesh, std::size_t pieces) {
    const Topology topology = build_topology(stream, mesh);
    CHECK(topology.pieces.size() == pieces);
    return topology.warnings.empty() ? "" : topology.warnings[0].message;
  };
  CHECK_THAT(warning(two_boxes(cube, cube, {1, 0, 0}), 2),
             says("two pieces have coincident faces at (1, ") && says("BooleanFragments"));
  CHECK_THAT(warning(two_boxes(cube, small, {0.35, 1, 0.41}), 2), says("coincident faces"));
  CHECK_THAT(warning(two_boxes(cube, small, {0.4, 0.4, 0.4}), 2), says("overlap"));
  CHECK_THAT(
      warning(two_boxes({.bricks = {2, 5, 2}, .order = 2, .map = bent}, {.bricks = {2, 7, 3}, .order = 2}, {1, 0, 0}),
              2),
      says("BooleanFragments"));
  CHECK(warning(two_boxes(cube, cube, {1.001, 0, 0}), 2).empty());
  const auto ring = [](const Vec3& p) { return bent({p[0], 4 * p[1], p[2]}); };
  CHECK_THAT(warning(box_mesh({.bricks = {1, 12, 1}, .map = ring}), 1),
             says("two parts of the mesh have coincident faces"));
}

TEST_CASE("bodies that share only edges are separate pieces", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const auto square = [](const Vec3& p) { return (static_cast<int>(p[0]) + static_cast<int>(p[1])) % 2 + 1; };
  const Mesh board = box_mesh({.bricks = {16, 16, 4}, .size = {4, 4, 1}, .region = square});
  Mesh black{.nodes = board.nodes};
  for (const int cell : board.groups[6].elements) black.cells.nodes.append_range(std::span(board.cells[cell], 4));
  const Topology topology = build_topology(stream, black);
  REQUIRE(topology.pieces.size() == 8);
  CHECK(topology.warnings.empty());
  const std::vector<int> pieces = to_host(topology.cell_piece);
  for (int piece = 0; piece < 8; ++piece) {
    CHECK(std::ranges::count(pieces, piece) == Index{6} * 64);
    CHECK(std::ranges::find(pieces, piece) - pieces.begin() == topology.pieces[piece].first_cell);
  }
}

TEST_CASE("a point is found in every cell that touches it", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const Topology box = build_topology(stream, box_mesh({.bricks = {4, 4, 4}, .size = {4, 4, 4}}));
  const auto places = locate(stream, box,
                             {{1.1, 1.2, 1.3},
                              {1.1, 1.2, 2},
                              {1.5, 1.5, 1.5},
                              {2, 2, 2},
                              {0, 0, 0},
                              {1.1, 1.2, 4.00001},
                              {1, 1, 4.01},
                              {9, 9, 9}});
  std::vector<std::size_t> counts;
  counts.reserve(places.size());
  for (const auto& found : places) counts.push_back(found.size());
  CHECK(counts == std::vector<std::size_t>{1, 2, 6, 24, 6, 1, 0, 0});
}

TEST_CASE("the weights of a located point lead back to it", "[card]") {
  const int order = GENERATE(1, 2, 3);
  const Mesh mesh = box_mesh({.bricks = {3, 6, 3}, .order = order, .jitter = 0.1, .map = bent});
  std::mt19937 random(order);
  std::uniform_real_distribution within(0.03, 0.97);
  std::vector<Vec3> points(200);
  for (Vec3& point : points) point = bent({within(random), within(random), within(random)});
  const std::size_t inside = points.size();
  for (int i = 0; order > 1 && i < 100; ++i) points.push_back(bent({1.0 * (i % 2), within(random), within(random)}));

  Stream stream(GENERATE(from_range(testing::available_devices())));
  const auto places = locate(stream, build_topology(stream, mesh), points);
  MeasuredMesh host(mesh);
  const CellSearch search(host.stream, host.topology.view());
  for (std::size_t i = 0; i < points.size(); ++i) {
    REQUIRE(!places[i].empty());
    for (const Place& place : places[i]) {
      // On the true surface, the cells' own error counts.
      CHECK(largest_part(difference(search.tree().point_at(place.cell, place.weights), points[i])) <
            (i < inside ? 1e-10 : 2e-3));
    }
  }
}

TEST_CASE("a group is found by name or tag, or the message says why not") {
  Mesh mesh = box_mesh({});
  CHECK(find_groups(mesh, "ymin", {2, 1, 0}, {}) == std::vector{2});
  CHECK(find_groups(mesh, "1", {3}, {}) == std::vector{6});
  const auto refusal = [&](const char* name) {
    return testing::refusal([&] { find_groups(mesh, name, {2}, {.key = "on"}); });
  };
  CHECK_THAT(refusal("zmaks"), says("on: the mesh has no surface group \"zmaks\"") && says("zmax"));
  CHECK_THAT(refusal("region 1"), says("only the volume group"));
  mesh.groups[0].elements.clear();
  CHECK_THAT(refusal("xmin"), says("has no elements"));
}

}  // namespace
}  // namespace fieldfare::mesh
