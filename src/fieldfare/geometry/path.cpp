#include "fieldfare/geometry/path.hpp"

#include <algorithm>

#include "fieldfare/base/error.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

/// Of the cosine of a turn. A mitre beyond about 150 degrees would be a long spike, so it is cut square.
constexpr double sharpest_mitre = -0.87;

Vec2 left_of(const Vec2& run, double distance) { return distance * normalised(Vec2{-run[1], run[0]}); }

void add_corner(const Vec2& before, const Vec2& corner, const Vec2& after, double half_width, std::vector<Vec2>& side) {
  const Vec2 in = normalised(corner - before);
  const Vec2 out = normalised(after - corner);
  const Vec2 first = left_of(in, half_width);
  const Vec2 second = left_of(out, half_width);
  const double cosine = dot(in, out);
  const double sine = cross(in, out);
  const double room = std::min(length(corner - before), length(after - corner)) / 2;
  if (sine > 0 && half_width * sine > room * (1 + cosine)) {
    // An inner mitre would overrun a leg. A loop through the corner winds the same way as the strip.
    side.insert(side.end(), {corner + first, corner, corner + second});
  } else if (sine <= 0 && cosine < sharpest_mitre) {
    side.insert(side.end(), {corner + first + half_width * in, corner + second - half_width * out});
  } else {
    side.push_back(corner + 1 / (1 + cosine) * (first + second));
  }
}

void add_left_side(const std::vector<Vec2>& points, double half_width, std::vector<Vec2>& side) {
  const std::size_t last = points.size() - 1;
  const bool ring = last > 2 && points[0] == points[last];
  const std::size_t start = side.size();
  if (ring) {
    add_corner(points[last - 1], points[0], points[1], half_width, side);
  } else {
    side.push_back(points[0] + left_of(points[1] - points[0], half_width));
  }
  for (std::size_t i = 1; i < last; ++i) add_corner(points[i - 1], points[i], points[i + 1], half_width, side);
  side.push_back(ring ? side[start] : points[last] + left_of(points[last] - points[last - 1], half_width));
}

}  // namespace

Polygon outline(const Path& path) {
  std::vector<Vec2> points;
  std::ranges::unique_copy(path.centre_line.points, std::back_inserter(points));
  FF_ASSERT(points.size() >= 2);
  Polygon polygon{path.centre_line.normal, path.centre_line.at, path.centre_line.height};
  add_left_side(points, path.width / 2, polygon.points);
  std::ranges::reverse(points);
  add_left_side(points, path.width / 2, polygon.points);
  return polygon;
}

}  // namespace fieldfare
