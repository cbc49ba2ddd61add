#include "fieldfare/geometry/ties.hpp"

#include <cmath>

#include "fieldfare/base/units.hpp"
#include "fieldfare/geometry/chords.hpp"

namespace fieldfare {
namespace {

Vec2 as_drawn(const Vec2& point, double unit) {
  return {round_decimal(point[0] / unit), round_decimal(point[1] / unit)};
}

/// A point on a side along an axis is inside. One on any other side counts as lying to the left of it.
bool winds_about(const std::vector<Vec2>& corners, const Vec2& point) {
  const auto [x, y] = point;
  int winding = 0;
  Vec2 from = corners.back();
  for (const Vec2& to : corners) {
    const auto is_between = [&](int part) { return (from[part] < point[part]) != (to[part] < point[part]); };
    if ((from[0] == x && to[0] == x && is_between(1)) || (from[1] == y && to[1] == y && is_between(0))) return true;
    const bool rises = to[1] >= y;
    const bool is_left = (to[1] - y) * (to[0] - from[0]) <= (to[1] - from[1]) * (to[0] - x);
    if (is_between(1) && rises == is_left) winding += rises ? 1 : -1;
    from = to;
  }
  return winding != 0;
}

}  // namespace

Cover ties_outside(const Polygon& polygon, std::span<const double> xs, std::span<const double> ys, double z,
                   double slack) {
  const std::array lattice{xs, ys, std::span<const double>(&z, 1)};
  const int p = next_axis(polygon.normal);
  const int q = next_axis(polygon.normal, 2);
  std::vector<Vec2> corners;  // As drawn, once a tie needs them.
  std::vector<Stretch> outside;
  const auto settle = [&](Int3 node, const Vec2& point) {
    for (std::size_t i = corners.size(); i < polygon.points.size(); ++i)
      corners.push_back(as_drawn(polygon.points[i], polygon.drawn_unit));
    if (winds_about(corners, as_drawn(point, polygon.drawn_unit))) return;
    const int end = polygon.normal == 0 ? static_cast<int>(xs.size()) : node[0] + 1;
    for (int lines = polygon.normal == 1 ? static_cast<int>(ys.size()) : 1; lines-- > 0;)
      outside.push_back({node[1] + lines, node[0], end});
  };
  for (std::size_t side = 0; side < polygon.points.size(); ++side) {
    const Vec2& from = polygon.points[side];
    const Vec2& to = polygon.points[(side + 1) % polygon.points.size()];
    if (std::abs(from[0] - to[0]) <= slack || std::abs(from[1] - to[1]) <= slack) continue;
    const double slope = (to[0] - from[0]) / (to[1] - from[1]);
    const double reach = slack * (1 + std::abs(slope));
    Int3 node{};
    for_lines(lattice[q], std::min(from[1], to[1]) - slack, std::max(from[1], to[1]) + slack,
              [&](int line, double level) {
                node[q] = line;
                const double at = from[0] + slope * (level - from[1]);
                for_lines(lattice[p], at - reach, at + reach, [&](int number, double place) {
                  node[p] = number;
                  settle(node, {place, level});
                });
              });
  }
  return unite(std::move(outside));
}

}  // namespace fieldfare
