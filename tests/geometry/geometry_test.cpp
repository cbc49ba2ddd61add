#include <set>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "support/catch.hpp"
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

}  // namespace
}  // namespace fieldfare
