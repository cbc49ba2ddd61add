#include <set>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/facets.hpp"
#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "support/catch.hpp"
#include "support/meshes.hpp"
#include "support/random_geometry.hpp"

namespace fieldfare {
namespace {

using testing::contains;
using Points = std::set<std::pair<int, int>>;

Points points_of(const Cover& cover) {
  Points points;
  for (const Stretch& stretch : cover) {
    for (int i = stretch.begin; i < stretch.end; ++i) points.emplace(stretch.line, i);
  }
  return points;
}

std::vector<double> ruler(double from, double step, int count) {
  std::vector<double> marks(count);
  for (int i = 0; i < count; ++i) marks[i] = from + i * step;
  return marks;
}

TEST_CASE("a scan finds the points that a test of each point finds, and the bounds hold them") {
  std::mt19937 random(1);
  const std::vector<double> marks = ruler(-0.2, 0.061, 24);
  Index inside = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Geometry body = trial % 2 == 0 ? testing::random_geometry(random, 1) : testing::random_composite(random, 1);
    const Box box = bounds(body);
    for (const double z : ruler(-0.1, 0.13, 10)) {
      Points expected;
      bool bounded = true;
      for (int line = 0; line < 24; ++line) {
        for (int i = 0; i < 24; ++i) {
          if (!contains(body, {marks[i], marks[line], z})) continue;
          expected.emplace(line, i);
          bounded = bounded && contains(box, {marks[i], marks[line], z});
        }
      }
      CAPTURE(trial, z);
      REQUIRE(bounded);
      REQUIRE(points_of(cover(body, marks, marks, z, 0)) == expected);
      inside += std::ssize(expected);
    }
  }
  CHECK(inside > 10000);
}

TEST_CASE("the bounds of a slanted cylinder are tight") {
  const Box box = bounds(Cylinder{{0, 0, 0}, {3, 4, 0}, 1});
  CHECK_THAT(box.from[0], WithinAbs(-0.8, 1e-15));
  CHECK_THAT(box.to[1], WithinAbs(4.6, 1e-15));
  CHECK_THAT(box.to[2], WithinAbs(1, 1e-15));
}

TEST_CASE("a polygon holds its sides and corners, in either order, on any normal, and despite rounding") {
  const int normal = GENERATE(0, 1, 2);
  Polygon l_shape{normal, 0.1, 0.2, {{0.1, 0.1}, {0.7, 0.1}, {0.7, 0.3}, {0.3, 0.3}, {0.3, 0.7}, {0.1, 0.7}}};
  if (GENERATE(false, true)) std::ranges::reverse(l_shape.points);
  const std::vector<double> marks = ruler(0, 0.1, 10);  // 3 * 0.1 is not 0.3.
  std::size_t count = 0;
  for (const double z : marks) count += points_of(cover(l_shape, marks, marks, z, 1e-13)).size();
  CHECK(count == 99);  // Three layers of 7 x 3 and 3 x 4 points.
}

TEST_CASE("a polygon of many corners has the area of its circle") {
  Polygon disc;
  for (int corner = 0; corner < 5000; ++corner)
    disc.points.push_back({std::cos(corner * pi / 2500), std::sin(corner * pi / 2500)});
  const std::vector<double> marks = ruler(-1.0005, 0.001, 2002);
  double area = 0;
  for (const Stretch& stretch : cover(disc, marks, marks, 0, 0)) area += 1e-6 * (stretch.end - stretch.begin);
  CHECK_THAT(area, WithinRel(pi, 1e-4));  // A lattice count errs by about radius^(2/3) points.
}

TEST_CASE("covers unite, subtract and intersect as sets do") {
  std::mt19937 random(2);
  const auto scattered = [&] {
    std::vector<Stretch> stretches(random() % 12);
    for (Stretch& stretch : stretches) {
      stretch = {static_cast<int>(random() % 3), static_cast<int>(random() % 30)};
      stretch.end = stretch.begin + 1 + static_cast<int>(random() % 8);
    }
    return stretches;
  };
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<Stretch> one = scattered();
    const std::vector<Stretch> other = scattered();
    Points only;
    Points both;
    const Points in_other = points_of(other);
    for (const auto& point : points_of(one)) (in_other.contains(point) ? both : only).insert(point);
    REQUIRE(points_of(unite(one)) == points_of(one));
    REQUIRE(points_of(subtract(unite(one), unite(other))) == only);
    REQUIRE(points_of(intersect(unite(one), unite(other))) == both);
  }
}

TEST_CASE("a transformed body holds the images of its points") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit;
  int kept = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Geometry body = testing::random_geometry(random, 1);
    Affine map = rotation({0, 0, 1}, trial % 2 == 0 ? 0.4 : pi);
    map = compose(compose(map, scaling({2, -2, trial % 3 == 0 ? 3.0 : 2.0})), rotation({1, 0, 0}, pi / 2));
    map.offset = {1, 2, 3};
    const Geometry moved = transformed(body, map);
    kept += !std::holds_alternative<Composite>(moved);
    int wrong = 0;
    for (int sample = 0; sample < 200; ++sample) {
      const Vec3 point{unit(random), unit(random), unit(random)};
      wrong += contains(body, point) != contains(moved, image(map, point));
    }
    REQUIRE(wrong == 0);
  }
  CHECK(kept > 100);
  CHECK(image(rotation({0, 0, 1}, 1.570796), {1, 0, 0}) == Vec3{0, 1, 0});
}

/// Of the points of a cubic lattice.
Index count_inside(const Geometry& body, const std::vector<double>& marks, double slack = 1e-12) {
  Index count = 0;
  for (const double z : marks) {
    for (const Stretch& stretch : cover(body, marks, marks, z, slack)) count += stretch.end - stretch.begin;
  }
  return count;
}

double area_of(const Geometry& sheet) {
  const std::vector<double> marks = ruler(-1.9987, 0.004, 3000);
  double area = 0;
  for (const Stretch& stretch : cover(sheet, marks, marks, 0, 0)) area += 16e-6 * (stretch.end - stretch.begin);
  return area;
}

TEST_CASE("a path with mitred corners has the area of its centre line times its width") {
  const auto area = [](std::vector<Vec2> points) { return area_of(Path{{.points = std::move(points)}, 1}); };
  constexpr double lattice = 3e-3;  // A side may gain or lose a row of points.
  CHECK_THAT(area({{0, 0}, {4, 0}, {4, 0}, {4, 3}, {7, 7}}), WithinRel(12, lattice));
  CHECK_THAT(area({{0, 0}, {4, 0}, {4, 3}, {0, 0}}), WithinRel(12, lattice));
  CHECK_THAT(area({{0, 0}, {4, 0}, {4, 0.6}}), WithinRel(4.6, lattice));
  CHECK_THAT(area({{0, 0}, {4, 0}, {1, 0}}), WithinRel(4.5, lattice));  // A turn back is cut square.
}

TEST_CASE("shapes are transformed, then repeated, then cut") {
  Shape pad{"pad", "pec", Box{{1, 0, 0}, {3, 1, 0}}};
  pad.transform = {{.center = {1, 0, 0}, .angle = pi / 2}, {.mirror = Vec3{1, 0, 0}, .translate = {1, 0, 0}}};
  pad.repeat = {{3, {2, 0, 0}}, {2, {0, 3, 0}}};
  pad.subtract = {"drill"};
  const std::vector<Shape> shapes{pad, {"drill", "", Cylinder{{2.5, 4, 0}, {2.5, 4, 1}, 0.4}}};
  const std::vector<Solid> solids = place_shapes(shapes);
  REQUIRE(solids.size() == 6);
  CHECK(std::get<Box>(solids[5].geometry).from == Vec3{4, 3, 0});
  CHECK(solids[5].bounds.to == Vec3{5, 5, 0});
  CHECK(solids[5].holes.empty());
  CHECK_THAT(area_of(solids[4].carved()), WithinRel(2 - pi * 0.16, 5e-3));
}

TEST_CASE("lines through the vertices, edges and faces of a polyhedron are counted right, in any winding") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  const auto scrambled = [&](Mesh mesh) {
    std::ranges::shuffle(mesh.triangles, random);
    for (Int3& corners : mesh.triangles) std::ranges::shuffle(corners, random);
    return testing::polyhedron(std::move(mesh));
  };
  const std::vector<double> marks = ruler(-6, 1, 13);
  Mesh octahedron;
  testing::add_ball(octahedron, {}, 4, 2);
  const Polyhedron body = scrambled(octahedron);
  CHECK(count_inside(transformed(body, scaling({1.1, 1.1, 1.1})), marks, 0) == 129);  // |x| + |y| + |z| <= 4
  CHECK(count_inside(body, marks) == 129);
  Mesh cube;
  testing::add_box(cube, {-2, -2, -2}, {2, 2, 2});
  CHECK(count_inside(scrambled(cube), marks) == 125);
  CHECK(flat_facets(scrambled(cube)).size() == 6);

  const Affine map = rotation({1, 2, 3}, 0.8);
  const std::vector<double> fine = ruler(-4.01, 0.2, 40);
  CHECK(count_inside(transformed(scrambled(cube), map), fine) ==
        count_inside(transformed(Box{{-2, -2, -2}, {2, 2, 2}}, map), fine));
}

TEST_CASE("shells that cross or touch unite, and those within others are hollows") {
  const auto volume = [](const std::vector<Box>& boxes) {
    Mesh mesh;
    for (const Box& box : boxes) testing::add_box(mesh, box.from, box.to);
    return count_inside(testing::polyhedron(std::move(mesh)), ruler(0.5, 1, 10));
  };
  const Box cube{{0, 0, 0}, {4, 4, 4}};
  CHECK(volume({cube, {{2, 2, 2}, {6, 6, 6}}}) == 120);
  CHECK(volume({cube, {{4, 0, 0}, {8, 4, 4}}}) == 128);
  CHECK(volume({cube, {{0, 0, 0}, {8, 2, 4}}}) == 96);
  CHECK(volume({cube, cube}) == 64);
  CHECK(volume({{{3, 3, 3}, {5, 5, 5}}, {{0, 0, 0}, {8, 8, 8}}, {{1, 1, 1}, {7, 7, 7}}}) == 512 - 216 + 8);
}

TEST_CASE("cracks are closed, and holes are found") {
  Mesh mesh;
  testing::add_box(mesh, {0, 0, 0}, {2, 2, 2});
  mesh.vertices.insert(mesh.vertices.end(), {{1, 1, 0}, {2, 2, 2.000001}});
  mesh.triangles[0] = {0, 2, 8};  // A vertex in the middle of its neighbour's edge.
  mesh.triangles.push_back({8, 2, 3});
  mesh.triangles[2] = {4, 5, 9};
  CHECK(find_shells(mesh).openings.empty());
  CHECK(count_inside(testing::polyhedron(mesh), ruler(0.25, 0.5, 6)) == 64);

  mesh.triangles.erase(mesh.triangles.begin() + 4, mesh.triangles.begin() + 6);
  const std::vector<Opening> openings = find_shells(mesh).openings;
  REQUIRE(openings.size() == 1);
  CHECK(openings[0].centre == Vec3{1, 0, 1});
}

}  // namespace
}  // namespace fieldfare
