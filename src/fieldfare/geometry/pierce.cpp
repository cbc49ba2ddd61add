#include "fieldfare/geometry/pierce.hpp"

#include <algorithm>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Interval everything{-infinity, infinity};
constexpr Interval nothing{infinity, -infinity};

/// The t for which start + t * way is no longer than `radius`.
Interval within_ball(const Vec3& start, const Vec3& way, double radius) {
  const double square = dot(way, way);
  if (square == 0) return length(start) <= radius ? everything : nothing;
  const double nearest = -dot(start, way) / square;
  const Vec3 miss = start + nearest * way;
  const double spare = radius * radius - dot(miss, miss);
  if (spare < 0) return nothing;
  const double half = std::sqrt(spare / square);
  return {nearest - half, nearest + half};
}

bool outline_holds(const std::vector<Vec2>& points, const Vec2& point, double slack) {
  int winding = 0;
  Vec2 from = points.back() - point;
  for (const Vec2& corner : points) {
    const Vec2 to = corner - point;
    if (std::min(from[1], to[1]) <= slack && std::max(from[1], to[1]) >= -slack) {
      const Vec2 run = to - from;
      const double share = run == Vec2{} ? 0 : std::clamp(-dot(from, run) / dot(run, run), 0.0, 1.0);
      if (length(from + share * run) <= slack) return true;
      if ((from[1] > 0) != (to[1] > 0) && (cross(from, to) > 0) == (to[1] > 0)) winding += to[1] > 0 ? 1 : -1;
    }
    from = to;
  }
  return winding != 0;
}

bool is_whole_turn(const Revolution& body) { return body.to_angle - body.from_angle >= 2 * pi; }

bool holds(const Revolution& body, const Vec3& point, double slack) {
  const double radius = length(Vec2{point[0], point[1]});
  const auto is_swept = [&](double side) {
    if (is_whole_turn(body) || radius <= slack) return true;
    const double middle = (body.from_angle + body.to_angle) / 2;
    const double off = std::remainder(std::atan2(side * point[1], side * point[0]) - middle, 2 * pi);
    return std::abs(off) <= body.to_angle - middle + slack / radius;
  };
  return std::ranges::any_of(std::array{1.0, -1.0}, [&](double side) {
    return outline_holds(body.points, {side * radius, point[2]}, slack) && is_swept(side);
  });
}

/// Appends where the ray meets the plane or cone that one side of an outline sweeps.
void meet_side(const Vec2& from, const Vec2& to, const Ray& ray, double slack, std::vector<double>& places) {
  const auto [low, high] = std::minmax(from[1], to[1]);
  if (high - low <= slack) {
    if (ray.way[2] != 0) places.push_back((low - ray.origin[2]) / ray.way[2]);
    // A ray in that plane enters at the rim. Each corner begins one side.
    const Interval disc = common(within(ray.origin[2], ray.way[2], low - slack, high + slack),
                                 within_ball({ray.origin[0], ray.origin[1], 0}, {ray.way[0], ray.way[1], 0}, from[0]));
    if (disc.from <= disc.to) places.insert(places.end(), {disc.from, disc.to});
    return;
  }
  const Interval beside = within(ray.origin[2], ray.way[2], low - slack, high + slack);
  if (beside.from > beside.to) return;
  // The cone's radius along the ray is radius + t * growth. Its square equals that of the ray's distance from the axis.
  const double slope = (to[0] - from[0]) / (to[1] - from[1]);
  const double radius = from[0] + slope * (ray.origin[2] - from[1]);
  const double growth = slope * ray.way[2];
  const Vec2 start = in_plane(ray.origin, 2);
  const Vec2 way = in_plane(ray.way, 2);
  const double a = dot(way, way) - growth * growth;
  const double half_b = dot(start, way) - radius * growth;
  const double c = dot(start, start) - radius * radius;
  const Vec2 apart = radius * way - growth * start;
  const double discriminant = dot(apart, apart) - cross(start, way) * cross(start, way);
  const double q = -half_b - std::copysign(std::sqrt(std::max(discriminant, 0.0)), half_b);
  for (const double t : {q / a, c / q}) {
    if (std::isfinite(t) && t >= beside.from && t <= beside.to) places.push_back(t);
  }
}

}  // namespace

Interval common(const Interval& a, const Interval& b) { return {std::max(a.from, b.from), std::min(a.to, b.to)}; }

Interval within(double start, double slope, double low, double high) {
  if (slope == 0) return start >= low && start <= high ? everything : nothing;
  if (slope < 0) std::swap(low, high);
  return {(low - start) / slope, (high - start) / slope};
}

Interval pierce(const Box& box, const Ray& ray, double slack) {
  Interval inside = everything;
  for (int axis = 0; axis < 3; ++axis) {
    inside = common(inside, within(ray.origin[axis], ray.way[axis], box.from[axis] - slack, box.to[axis] + slack));
  }
  return inside;
}

Interval pierce(const Sphere& sphere, const Ray& ray, double slack) {
  return within_ball(ray.origin - sphere.center, ray.way, sphere.radius + slack);
}

Interval pierce(const Cylinder& cylinder, const Ray& ray, double slack) {
  if (cylinder.from == cylinder.to) return nothing;
  const Vec3 run = cylinder.to - cylinder.from;
  const Vec3 axis = normalised(run);
  const Vec3 start = ray.origin - cylinder.from;
  return common(within(dot(start, axis), dot(ray.way, axis), -slack, length(run) + slack),
                within_ball(cross(start, axis), cross(ray.way, axis), cylinder.radius + slack));
}

/// The ray can enter or leave only where it meets a swept side or an end plane, so one test settles each piece.
std::vector<Interval> pierce(const Revolution& body, const Ray& ray, double slack) {
  std::vector<double> places;
  for (std::size_t i = 0; i < body.points.size(); ++i) {
    meet_side(body.points[i], body.points[(i + 1) % body.points.size()], ray, slack, places);
  }
  for (const double angle : {body.from_angle, body.to_angle}) {
    const Vec2 spoke{std::cos(angle), std::sin(angle)};
    const double t = -cross(spoke, in_plane(ray.origin, 2)) / cross(spoke, in_plane(ray.way, 2));
    if (!is_whole_turn(body) && std::isfinite(t)) places.push_back(t);
  }
  std::ranges::sort(places);
  const auto inside = [&](double t) { return holds(body, ray.origin + t * ray.way, slack); };
  const double margin = slack / length(ray.way);
  std::vector<Interval> pieces;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (i + 1 < places.size() && inside((places[i] + places[i + 1]) / 2)) {
      pieces.push_back({places[i] - margin, places[i + 1] + margin});
    } else if ((pieces.empty() || pieces.back().to < places[i]) && inside(places[i])) {
      pieces.push_back({places[i] - margin, places[i] + margin});
    }
  }
  return pieces;
}

}  // namespace fieldfare
