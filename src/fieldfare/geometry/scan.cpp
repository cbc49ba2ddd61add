#include "fieldfare/geometry/scan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare {
namespace {

using Lines = std::span<const double>;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Calls `visit(number, position)` for each line from `low` to `high`.
template <class Visit>
void for_lines(Lines lines, double low, double high, Visit visit) {
  for (auto line = std::ranges::lower_bound(lines, low); line != lines.end() && *line <= high; ++line) {
    visit(static_cast<int>(line - lines.begin()), *line);
  }
}

std::vector<Chord> scan_body(const Box& box, Lines ys, double z, double slack) {
  std::vector<Chord> chords;
  if (z < box.from[2] - slack || z > box.to[2] + slack) return chords;
  for_lines(ys, box.from[1] - slack, box.to[1] + slack,
            [&](int line, double) { chords.push_back({line, box.from[0] - slack, box.to[0] + slack}); });
  return chords;
}

std::vector<Chord> scan_body(const Sphere& sphere, Lines ys, double z, double slack) {
  std::vector<Chord> chords;
  const double radius = sphere.radius + slack;
  const double up = z - sphere.center[2];
  for_lines(ys, sphere.center[1] - radius, sphere.center[1] + radius, [&](int line, double y) {
    const double across = y - sphere.center[1];
    const double half_squared = radius * radius - across * across - up * up;
    if (half_squared < 0) return;
    const double half = std::sqrt(half_squared);
    chords.push_back({line, sphere.center[0] - half, sphere.center[0] + half});
  });
  return chords;
}

/// Of the line x -> (x, y, z), the part within `radius` of the axis through the origin along the unit vector u.
Vec2 within_tube(const Vec3& u, double radius, double y, double z) {
  const double lean = std::sqrt(u[1] * u[1] + u[2] * u[2]);
  if (lean == 0) return y * y + z * z <= radius * radius ? Vec2{-infinity, infinity} : Vec2{infinity, -infinity};
  const double miss = (y * u[2] - z * u[1]) / lean;
  if (std::abs(miss) > radius) return {infinity, -infinity};
  const double nearest = u[0] * (y * u[1] + z * u[2]) / (lean * lean);
  const double half = std::sqrt(radius * radius - miss * miss) / lean;
  return {nearest - half, nearest + half};
}

/// The x for which slope * x lies from `low` to `high`.
Vec2 within_slab(double slope, double low, double high) {
  if (slope == 0) return low <= 0 && high >= 0 ? Vec2{-infinity, infinity} : Vec2{infinity, -infinity};
  return slope > 0 ? Vec2{low / slope, high / slope} : Vec2{high / slope, low / slope};
}

std::vector<Chord> scan_body(const Cylinder& cylinder, Lines ys, double z, double slack) {
  std::vector<Chord> chords;
  const Vec3& base = cylinder.from;
  Vec3 u{cylinder.to[0] - base[0], cylinder.to[1] - base[1], cylinder.to[2] - base[2]};
  const double length = std::hypot(u[0], u[1], u[2]);
  if (length == 0) return chords;
  for (double& part : u) part /= length;
  const Box box = bounds(cylinder);
  for_lines(ys, box.from[1] - slack, box.to[1] + slack, [&](int line, double y) {
    const double along = (y - base[1]) * u[1] + (z - base[2]) * u[2];
    const Vec2 slab = within_slab(u[0], -slack - along, length + slack - along);
    const Vec2 tube = within_tube(u, cylinder.radius + slack, y - base[1], z - base[2]);
    const double from = std::max(slab[0], tube[0]);
    const double to = std::min(slab[1], tube[1]);
    if (from <= to) chords.push_back({line, base[0] + from, base[0] + to});
  });
  return chords;
}

/// Chords of a plane figure along its coordinate number `along`, on lines at the given values of the other.
/// Each side visits only the lines that it meets.
std::vector<Chord> scan_outline(const std::vector<Vec2>& points, int along, Lines lines, double slack) {
  struct Crossing {
    int line;
    double at;
    int turn;
  };
  const int across = 1 - along;
  std::vector<Crossing> crossings;
  std::vector<Chord> chords;
  for (std::size_t side = 0; side < points.size(); ++side) {
    Vec2 low = points[side];
    Vec2 high = points[(side + 1) % points.size()];
    const int turn = low[across] < high[across] ? 1 : -1;
    if (turn < 0) std::swap(low, high);
    const double rise = high[across] - low[across];
    for_lines(lines, low[across] - slack, high[across] + slack, [&](int line, double level) {
      // Winding counts a side without its upper end, so flat sides and corners need chords of their own.
      if (rise <= slack) {
        chords.push_back({line, std::min(low[along], high[along]) - slack, std::max(low[along], high[along]) + slack});
      }
      const double share = rise > 0 ? std::clamp((level - low[across]) / rise, 0.0, 1.0) : 0;
      const double at = std::lerp(low[along], high[along], share);
      if (level >= low[across] && level < high[across]) {
        crossings.push_back({line, at, turn});
      } else {
        chords.push_back({line, at - slack, at + slack});
      }
    });
  }
  std::ranges::sort(crossings, {}, [](const Crossing& crossing) { return std::tie(crossing.line, crossing.at); });
  int winding = 0;
  double entry = 0;
  for (const Crossing& crossing : crossings) {
    if (winding == 0) entry = crossing.at;
    winding += crossing.turn;
    if (winding == 0) chords.push_back({crossing.line, entry - slack, crossing.at + slack});
  }
  return chords;
}

std::vector<Chord> scan_body(const Polygon& polygon, Lines ys, double z, double slack) {
  const double low = std::min(polygon.at, polygon.at + polygon.height) - slack;
  const double high = std::max(polygon.at, polygon.at + polygon.height) + slack;
  std::vector<Chord> chords;
  if (polygon.normal == 2) return z >= low && z <= high ? scan_outline(polygon.points, 0, ys, slack) : chords;

  // The plane cuts the prism in rectangles. The points are (y, z) for the normal x, and (z, x) for the normal y.
  const std::vector<Chord> cuts = scan_outline(polygon.points, polygon.normal, Lines(&z, 1), slack);
  if (polygon.normal == 0) {
    for (const Chord& cut : cuts) {
      for_lines(ys, cut.from, cut.to, [&](int line, double) { chords.push_back({line, low, high}); });
    }
  } else {
    for_lines(ys, low, high, [&](int line, double) {
      for (const Chord& cut : cuts) chords.push_back({line, cut.from, cut.to});
    });
  }
  return chords;
}

}  // namespace

std::vector<Chord> scan(const Geometry& geometry, std::span<const double> ys, double z, double slack) {
  return std::visit([&](const auto& body) { return scan_body(body, ys, z, slack); }, geometry);
}

}  // namespace fieldfare
