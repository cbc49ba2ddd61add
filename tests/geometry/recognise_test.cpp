#include "fieldfare/geometry/recognise.hpp"

#include <ranges>

#include "fieldfare/geometry/vectors.hpp"
#include "support/catch.hpp"
#include "support/meshes.hpp"

namespace fieldfare {
namespace {

using namespace vectors;
using Rings = std::vector<std::vector<Vec3>>;

/// Joins each ring to the next, and closes the ends unless the last is the first.
void add_loft(Mesh& mesh, const Rings& rings) {
  const int first = static_cast<int>(mesh.vertices.size()), count = static_cast<int>(rings.front().size());
  const int last = static_cast<int>(rings.size()) - 1;
  mesh.vertices.append_range(std::views::join(rings));
  const auto at = [&](int ring, int corner) { return first + ring * count + corner % count; };
  for (int i = 0; i < count; ++i) {
    for (int ring = 0; ring < last; ++ring) {
      mesh.triangles.push_back({at(ring, i), at(ring, i + 1), at(ring + 1, i + 1)});
      mesh.triangles.push_back({at(ring, i), at(ring + 1, i + 1), at(ring + 1, i)});
    }
    if (i < 2 || rings.front() == rings.back()) continue;
    for (const int end : {0, last}) mesh.triangles.push_back({at(end, 0), at(end, i - 1), at(end, i)});
  }
}

std::vector<Vec3> ring_about(const Vec3& centre, const Vec3& one, const Vec3& other, int corners) {
  std::vector<Vec3> ring;
  ring.reserve(corners);
  for (int i = 0; i < corners; ++i)
    ring.push_back(centre + std::cos(2 * pi * i / corners) * one + std::sin(2 * pi * i / corners) * other);
  return ring;
}

std::vector<Vec3> level_ring(double radius, double z, int corners = 32) {
  return ring_about({0, 0, z}, {radius, 0, 0}, {0, radius, 0}, corners);
}

std::vector<Geometry> recognised(const Rings& rings, bool is_metal = true) {
  Mesh mesh;
  add_loft(mesh, rings);
  return recognise(*testing::polyhedron(mesh).surface, is_metal);
}

TEST_CASE("imported boxes are boxes, and a ball beside them stays triangles") {
  Mesh mesh;
  testing::add_box(mesh, {0, 0, 0}, {3, 2, 0.035});
  testing::add_ball(mesh, {9, 0, 0}, 1, 12);
  const std::vector<Geometry> bodies = recognise(*testing::polyhedron(mesh).surface, true);
  REQUIRE(bodies.size() == 2);
  CHECK(std::get<Box>(bodies[0]).to == Vec3{3, 2, 0.035});
  CHECK(std::get<Polyhedron>(bodies[1]).surface->shell_count() == 1);
}

TEST_CASE("an imported pipe has its bore, and a pin on a pad is a stack") {
  const std::vector<Geometry> pipe =
      recognised({level_ring(2, 0), level_ring(2, 9), level_ring(1, 9), level_ring(1, 0), level_ring(2, 0)});
  CHECK_THAT(std::get<Cylinder>(std::get<Composite>(pipe.at(0)).holes.at(0)).radius, WithinRel(1, 1e-9));

  const Rings pinned{level_ring(5, 0, 5), level_ring(5, 0.1, 5), level_ring(1, 0.1, 5), level_ring(1, 3, 5)};
  const std::vector<Geometry> stack = recognised(pinned);
  REQUIRE(stack.size() == 2);
  CHECK(std::get<Polygon>(stack[0]).points.size() == 5);
  CHECK(std::get<Polygon>(stack[1]).at == 0.1);
  CHECK(recognised(pinned, false).empty());
}

TEST_CASE("a slanted metal rod is a cylinder of its capacitance, but a ribbon or a pipe is not") {
  const Vec3 way{20, 20, 10}, one = 1.0 / 3 * Vec3{1, -2, 2}, other = 1.0 / 3 * Vec3{2, -1, -2};
  const int pieces = GENERATE(1, 100);
  // A square of side a acts as a circle of radius 0.590 a.
  const auto [corners, radius] = GENERATE(std::pair{48, 1.0}, std::pair{4, 0.590 * std::sqrt(2.0)});
  Rings rod, ribbon;
  for (int i = 0; i <= pieces; ++i) {
    rod.push_back(ring_about(1.0 * i / pieces * way, one, other, corners));
    ribbon.push_back(ring_about(1.0 * i / pieces * way, one, 0.2 * other, corners));
  }
  const std::vector<Geometry> bodies = recognised(rod);
  REQUIRE(bodies.size() == 1);
  const auto& cylinder = std::get<Cylinder>(bodies[0]);
  CHECK_THAT(cylinder.radius, WithinRel(radius, 0.01));
  CHECK(length(std::min(cylinder.from, cylinder.to)) + length(std::max(cylinder.from, cylinder.to) - way) < 1e-9);
  CHECK(recognised(ribbon).empty());
  rod.push_back(ring_about(way, 0.8 * one, 0.8 * other, corners));
  rod.push_back(ring_about({}, 0.8 * one, 0.8 * other, corners));
  rod.push_back(rod.front());
  CHECK(recognised(rod).empty());
}

TEST_CASE("an imported ring of wire keeps its length") {
  const int pieces = GENERATE(48, 400);
  Rings torus;
  for (const Vec3& outwards : level_ring(1, 0, pieces))
    torus.push_back(ring_about(40 * outwards, outwards, {0, 0, 1}, 12));
  torus.push_back(torus.front());
  const std::vector<Geometry> bodies = recognised(torus);
  REQUIRE(bodies.size() == 1);
  double run = 0;
  for (const auto& [from, to] : std::views::pairwise(std::get<Wire>(bodies[0]).points)) run += length(to - from);
  CHECK_THAT(run, WithinRel(80 * pi, 0.002));  // Chords a tenth of the radius deep are 0.1% short.
}

}  // namespace
}  // namespace fieldfare
