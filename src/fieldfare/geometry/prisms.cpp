#include "fieldfare/geometry/prisms.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;
using Contour = std::vector<Vec2>;

/// The planes in which the triangles across an axis lie.
struct Terraces {
  int axis = 0;
  std::vector<double> levels;  ///< Rising.
  double area = 0;
};

/// Absent if a triangle lies neither across the axis nor along it.
std::optional<Terraces> terraces_of(const Mesh& shell, int axis, double rounding) {
  Terraces terraces{axis};
  for (const Int3& corners : shell.triangles) {
    const Vec3& first = shell.vertices[corners[0]];
    const Vec3 one = shell.vertices[corners[1]] - first, other = shell.vertices[corners[2]] - first;
    const Vec2 p = in_plane(one, axis), q = in_plane(other, axis);
    if (one[axis] == 0 && other[axis] == 0) {
      terraces.levels.push_back(first[axis]);
      terraces.area += std::abs(cross(p, q));
    } else if (std::abs(cross(p, q)) > rounding * std::max(length(p), length(q))) {
      return std::nullopt;
    }
  }
  std::ranges::sort(terraces.levels);
  terraces.levels.erase(std::ranges::unique(terraces.levels).begin(), terraces.levels.end());
  return terraces.levels.size() < 2 ? std::nullopt : std::optional(terraces);
}

/// Without the points on straight sides, and in one order wherever it began, so that equal contours compare equal.
Contour corners_of(Contour points, double rounding) {
  std::ranges::rotate(points, std::ranges::min_element(points));
  Contour corners{points.front()};
  points.push_back(points.front());
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const Vec2 side = points[i + 1] - corners.back();
    if (std::abs(cross(side, points[i] - corners.back())) > rounding * length(side)) corners.push_back(points[i]);
  }
  if (corners.size() > 2 && corners.back() < corners[1]) std::reverse(corners.begin() + 1, corners.end());
  return corners;
}

/// The closed lines in which a plane between two terraces cuts the shell. Empty if any two touch.
std::vector<Contour> contours_at(const Mesh& shell, int axis, double level, double rounding) {
  using Side = std::pair<int, int>;  // The vertices below and above the plane.
  std::map<Side, std::vector<Side>> neighbours;
  const auto is_below = [&](int vertex) { return shell.vertices[vertex][axis] < level; };
  for (const Int3& corners : shell.triangles) {
    std::vector<Side> cut;
    for (int i = 0; i < 3; ++i) {
      const int from = corners[i], to = corners[next_axis(i)];
      if (is_below(from) != is_below(to)) cut.push_back(is_below(from) ? Side{from, to} : Side{to, from});
    }
    for (std::size_t i = 0; i < cut.size(); ++i) neighbours[cut[i]].push_back(cut[1 - i]);
  }
  if (std::ranges::any_of(neighbours, [](const auto& entry) { return entry.second.size() != 2; })) return {};

  std::vector<Contour> contours;
  while (!neighbours.empty()) {
    Contour points;
    for (auto side = neighbours.begin(); side != neighbours.end();) {
      const Vec3 &low = shell.vertices[side->first.first], &high = shell.vertices[side->first.second];
      points.push_back(in_plane(low + (level - low[axis]) / (high[axis] - low[axis]) * (high - low), axis));
      const Side next = side->second[neighbours.contains(side->second[0]) ? 0 : 1];
      neighbours.erase(side);
      side = neighbours.find(next);
    }
    contours.push_back(corners_of(std::move(points), rounding));
    if (contours.back().size() < 3) return {};
  }
  std::ranges::sort(contours);
  return contours;
}

struct Prism {
  std::vector<Contour> contours;  ///< Its outline, and then its holes.
  double from = 0;
  double to = 0;
};

/// A contour within an odd number of others is a hole in the innermost of them.
std::vector<Prism> prisms_of(const std::vector<Contour>& contours, double from, double to) {
  std::vector<std::vector<std::size_t>> around(contours.size());
  for (std::size_t outer = 0; outer < contours.size(); ++outer) {
    const Geometry polygon = Polygon{.points = contours[outer]};
    for (std::size_t inner = 0; inner < contours.size(); ++inner) {
      if (inner != outer && holds(polygon, in_space(contours[inner].front(), 2, 0), 0)) around[inner].push_back(outer);
    }
  }
  std::vector<Prism> prisms;
  for (std::size_t outer = 0; outer < contours.size(); ++outer) {
    if (around[outer].size() % 2 == 1) continue;
    Prism& prism = prisms.emplace_back(Prism{{contours[outer]}, from, to});
    for (std::size_t inner = 0; inner < contours.size(); ++inner) {
      if (around[inner].size() == around[outer].size() + 1 && std::ranges::contains(around[inner], outer))
        prism.contours.push_back(contours[inner]);
    }
  }
  return prisms;
}

/// From the bottom up. One that goes on unchanged through a terrace stays one.
std::vector<Prism> stack_prisms(const Mesh& shell, const Terraces& terraces, double rounding) {
  constexpr std::size_t most_contours = 500, most_corners = 10'000;
  std::vector<Prism> stack;
  for (const auto& [from, to] : std::views::pairwise(terraces.levels)) {
    const std::vector<Contour> contours = contours_at(shell, terraces.axis, (from + to) / 2, rounding);
    if (contours.empty() || contours.size() > most_contours) return {};
    if (std::ranges::distance(std::views::join(contours)) > std::ptrdiff_t{most_corners}) return {};
    for (Prism& prism : prisms_of(contours, from, to)) {
      const auto goes_on = [&](const Prism& lower) { return lower.to == from && lower.contours == prism.contours; };
      if (const auto lower = std::ranges::find_if(stack, goes_on); lower != stack.end()) {
        lower->to = to;
      } else {
        stack.push_back(std::move(prism));
      }
    }
  }
  return stack;
}

/// A regular polygon of many sides is meant as the circle through its corners. A metal post acts as a round one of its
/// area with far fewer.
std::optional<Cylinder> as_cylinder(const Polygon& polygon, bool is_metal) {
  constexpr double sides_of_a_circle = 24, sides_of_a_post = 6, unevenness = 1e-3;
  const auto sides = static_cast<double>(polygon.points.size());
  Vec2 centre{};
  for (const Vec2& corner : polygon.points) centre = centre + corner;
  centre = 1 / sides * centre;
  double radius = length(polygon.points.front() - centre);
  const auto is_on_circle = [&](const Vec2& corner) {
    return std::abs(length(corner - centre) - radius) <= unevenness * radius;
  };
  const auto is_long = [&](const Vec2& from, const Vec2& to) { return length(to - from) > 3 * pi * radius / sides; };
  const bool is_post = is_metal && sides >= sides_of_a_post && polygon.height >= 2 * radius;
  if ((sides < sides_of_a_circle && !is_post) || !std::ranges::all_of(polygon.points, is_on_circle) ||
      std::ranges::adjacent_find(polygon.points, is_long) != polygon.points.end())
    return std::nullopt;
  if (sides < sides_of_a_circle) radius *= std::sqrt(std::sin(2 * pi / sides) * sides / (2 * pi));
  return Cylinder{in_space(centre, polygon.normal, polygon.at),
                  in_space(centre, polygon.normal, polygon.at + polygon.height), radius};
}

Geometry plainest(const Polygon& polygon, bool is_metal) {
  if (const std::optional<Cylinder> cylinder = as_cylinder(polygon, is_metal)) return *cylinder;
  const Contour& at = polygon.points;
  const bool is_rectangle = at.size() == 4 && at[1] == Vec2{at[0][0], at[2][1]} && at[3] == Vec2{at[2][0], at[0][1]};
  return is_rectangle ? Geometry(bounds(polygon)) : Geometry(polygon);
}

}  // namespace

std::vector<Geometry> as_prisms(const Mesh& shell, bool is_metal) {
  constexpr std::size_t most_terraces = 12;  // More are the steps of a curved surface.
  double rounding = 0;
  for (const Vec3& vertex : shell.vertices) rounding = std::max(rounding, file_rounding * length(vertex));
  // Plates should lie across the axis, as they would be drawn.
  std::optional<Terraces> widest;
  for (int axis = 0; axis < 3; ++axis) {
    std::optional<Terraces> terraces = terraces_of(shell, axis, rounding);
    if (!terraces || terraces->levels.size() > (is_metal ? most_terraces : 2)) continue;
    if (!widest || terraces->area > widest->area) widest = std::move(terraces);
  }
  if (!widest) return {};

  std::vector<Geometry> bodies;
  for (const Prism& prism : stack_prisms(shell, *widest, rounding)) {
    const auto extruded = [&](const Contour& contour) {
      return Polygon{widest->axis, prism.from, prism.to - prism.from, contour};
    };
    Composite body{{plainest(extruded(prism.contours.front()), is_metal && prism.contours.size() == 1)}};
    for (const Contour& hole : prism.contours | std::views::drop(1))
      body.holes.push_back(plainest(extruded(hole), false));
    bodies.push_back(body.holes.empty() ? body.parts.front() : Geometry(body));
  }
  return bodies;
}

}  // namespace fieldfare
