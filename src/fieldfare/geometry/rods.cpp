// The vertices gather into knots, each the centre of those within about a diameter along the surface. Knots that the
// mesh joins make the centre line, which stands only if the surface is then found to lie round it.
#include "fieldfare/geometry/rods.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/scan.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;
using Course = std::vector<Vec3>;

/// As long as twice the triangle's area.
Vec3 area_vector(const Mesh& mesh, const Int3& corners) {
  const Vec3& first = mesh.vertices[corners[0]];
  return cross(mesh.vertices[corners[1]] - first, mesh.vertices[corners[2]] - first);
}

Vec3 mean_of(const Mesh& mesh, std::span<const int> vertices) {
  Vec3 sum{};
  for (const int vertex : vertices) sum = sum + mesh.vertices[vertex];
  return 1 / static_cast<double>(vertices.size()) * sum;
}

double distance_to_segment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 way = to - from;
  const double share = from == to ? 0 : std::clamp(dot(point - from, way) / dot(way, way), 0.0, 1.0);
  return length(point - from - share * way);
}

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const Int3& corners : mesh.triangles) area += length(area_vector(mesh, corners)) / 2;
  return area;
}

/// The length of the chord that holds a point or ends at it. `reach` is longer than any.
double chord_through(const Geometry& body, const Vec3& point, const Vec3& reach) {
  const double middle = length(reach), rounding = 1e-6 * middle;
  for (const Chord& chord : scan_segment(body, point - reach, point + reach, 0)) {
    if (chord.from < middle + rounding && chord.to > middle - rounding) return chord.to - chord.from;
  }
  return 0;
}

/// The body's depth below a triangle. It is infinite where the body is much wider every way, as a plate is.
double depth_of_rod(const Geometry& body, const Mesh& shell, const Int3& corners, double size) {
  constexpr int ways = 6;
  const Vec3 point = mean_of(shell, corners), normal = normalised(area_vector(shell, corners));
  const double depth = chord_through(body, point, size * normal);
  const Vec3 middle = point + (holds(body, point + depth / 2 * normal, 0) ? depth : -depth) / 2 * normal;
  const Vec3 along = normalised(shell.vertices[corners[0]] - point);
  for (int way = 0; way < ways; ++way) {
    const Vec3 sideways = std::cos(pi * way / ways) * along + std::sin(pi * way / ways) * cross(normal, along);
    if (chord_through(body, middle, size * sideways) < 1.6 * depth) return depth;
  }
  return HUGE_VAL;
}

/// The median of that depth over its area.
double thickness_of(const Mesh& shell) {
  constexpr int samples = 15;
  const Geometry body = Polyhedron{
      .surface = std::make_shared<const Surface>(shell, Shells{1, std::vector<int>(shell.triangles.size())})};
  const Box box = bounds(body);
  const double size = length(box.to - box.from), stride = area_of(shell) / samples;
  std::vector<double> depths;
  double passed = stride / 2;
  for (const Int3& corners : shell.triangles) {
    passed += length(area_vector(shell, corners)) / 2;
    while (std::ssize(depths) < samples && passed >= stride * (std::ssize(depths) + 1))
      depths.push_back(depth_of_rod(body, shell, corners, size));
  }
  std::ranges::sort(depths);
  return depths.empty() ? 0 : depths[depths.size() / 2];
}

/// Appends the points after the first, but for those within `tolerance` of a straight line: Douglas and Peucker's rule.
void add_straightened(std::span<const Vec3> points, double tolerance, Course& kept) {
  const auto off = [&](const Vec3& point) { return distance_to_segment(point, points.front(), points.back()); };
  const auto farthest = std::ranges::max_element(points, {}, off);
  if (off(*farthest) <= tolerance) return kept.push_back(points.back());
  add_straightened({points.begin(), farthest + 1}, tolerance, kept);
  add_straightened({farthest, points.end()}, tolerance, kept);
}

/// A stretch of the centre line between ends or junctions, or a ring.
struct Limb {
  Course points;
  std::array<bool, 2> is_free{};  ///< Of each end.
};

class Skeleton {
 public:
  Skeleton(const Mesh& shell, double thickness)
      : shell_(shell), thickness_(thickness), neighbours_(shell.vertices.size()), knot_of_(neighbours_.size(), -1) {
    for (const Int3& corners : shell.triangles) {
      for (int i = 0; i < 3; ++i) {
        neighbours_[corners[i]].insert(corners[next_axis(i)]);
        neighbours_[corners[next_axis(i)]].insert(corners[i]);
      }
    }
    for (int vertex = 0; vertex < std::ssize(knot_of_); ++vertex) {
      if (knot_of_[vertex] < 0) tie_knot(vertex);
    }
    link_knots();
    for (int knot = 0; knot < std::ssize(knots_); ++knot) {
      if (links_[knot].size() == 1) move_to_end(knot);
    }
  }

  [[nodiscard]] std::vector<Limb> limbs() const {
    std::vector<Limb> found;
    std::vector<std::set<int>> left = links_;
    for (const bool of_rings : {false, true}) {
      for (int first = 0; first < std::ssize(knots_); ++first) {
        while (!left[first].empty() && (of_rings || links_[first].size() != 2)) found.push_back(follow(first, left));
      }
    }
    return found;
  }

 private:
  /// The vertices that can be reached from the seed without leaving a ball.
  [[nodiscard]] std::vector<int> gather(int seed, const Vec3& centre, double radius) const {
    std::vector<int> found{seed};
    std::set<int> seen{seed};
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const int next : neighbours_[found[i]]) {
        if (length(shell_.vertices[next] - centre) <= radius && seen.insert(next).second) found.push_back(next);
      }
    }
    return found;
  }

  /// The weights fade towards the ball's surface, so that it matters little which vertices lie just within it.
  [[nodiscard]] Vec3 centre_of_ball(int seed, const Vec3& centre, double radius) const {
    Vec3 moment{};
    double total = 0;
    for (const int vertex : gather(seed, centre, radius)) {
      const Vec3 offset = shell_.vertices[vertex] - centre;
      const double weight = std::max(radius * radius - dot(offset, offset), 0.0);
      moment = moment + weight * offset;
      total += weight;
    }
    return total > 0 ? centre + 1 / total * moment : centre;
  }

  /// A ball about a point of the surface is lopsided, so it is moved onto the centre line.
  void tie_knot(int seed) {
    Vec3 centre = mean_of(shell_, gather(seed, shell_.vertices[seed], 1.8 * thickness_));
    for (int round = 0; round < 3; ++round) centre = centre_of_ball(seed, centre, 1.4 * thickness_);
    for (const int member : gather(seed, centre, 1.1 * thickness_)) {
      if (knot_of_[member] < 0) knot_of_[member] = static_cast<int>(knots_.size());
    }
    knots_.push_back(centre);
  }

  [[nodiscard]] double apart(int one, int other) const { return length(knots_[one] - knots_[other]); }

  /// By the shortest links first. One between knots that a few others already join is a short cut, and no ring.
  void link_knots() {
    std::set<std::tuple<double, int, int>> candidates;
    for (int vertex = 0; vertex < std::ssize(knot_of_); ++vertex) {
      for (const int next : neighbours_[vertex]) {
        const int one = knot_of_[vertex], other = knot_of_[next];
        if (one < other) candidates.emplace(apart(one, other), one, other);
      }
    }
    links_.resize(knots_.size());
    for (const auto& [distance, one, other] : candidates) {
      if (is_within(one, other, distance + 4 * thickness_)) continue;
      links_[one].insert(other);
      links_[other].insert(one);
    }
    for (int knot = 0; knot < std::ssize(knots_); ++knot) {
      if (links_[knot].size() != 1) continue;
      const int stem = *links_[knot].begin();
      if (links_[stem].size() < 3 || apart(knot, stem) > thickness_) continue;
      links_[stem].erase(knot);  // A spur.
      links_[knot].clear();
    }
  }

  /// Whether links of at most this length in all lead from a knot to the goal.
  [[nodiscard]] bool is_within(int knot, int goal, double reach, int before = -1) const {
    if (apart(knot, goal) > reach) return false;
    return knot == goal || std::ranges::any_of(links_[knot], [&](int next) {
             return next != before && is_within(next, goal, reach - apart(knot, next), knot);
           });
  }

  /// The last knot of a fine mesh stops short of the face at the end.
  void move_to_end(int knot) {
    Vec3 behind = knots_[knot];
    for (int at = knot, before = -1; length(behind - knots_[knot]) < thickness_;) {
      const auto next = std::ranges::find_if(links_[at], [&](int other) { return other != before; });
      if (next == links_[at].end() || links_[at].size() > 2) return;
      before = std::exchange(at, *next);
      behind = knots_[at];
    }
    const Vec3 onwards = normalised(knots_[knot] - behind);
    const auto seed = static_cast<int>(std::ranges::find(knot_of_, knot) - knot_of_.begin());
    std::vector<int> near = gather(seed, knots_[knot], 2 * thickness_);
    std::ranges::sort(near);
    Vec3 outwards{};
    for (const Int3& corners : shell_.triangles) {
      if (!std::ranges::binary_search(near, corners[0])) continue;
      const Vec3 normal = normalised(area_vector(shell_, corners));
      if (std::abs(dot(normal, onwards)) > dot(outwards, onwards))
        outwards = std::copysign(1.0, dot(normal, onwards)) * normal;
    }
    const auto height = [&](int vertex) { return dot(shell_.vertices[vertex], outwards); };
    const double top = height(std::ranges::max(near, {}, height));
    std::erase_if(near, [&](int vertex) { return height(vertex) < top - 0.02 * thickness_; });
    knots_[knot] = mean_of(shell_, near);
  }

  /// Uses up the links that it follows.
  Limb follow(int first, std::vector<std::set<int>>& left) const {
    Course points{knots_[first]};
    int knot = first;
    do {
      const int next = *left[knot].begin();
      left[knot].erase(next);
      left[next].erase(knot);
      points.push_back(knots_[knot = next]);
    } while (links_[knot].size() == 2 && !left[knot].empty());
    Limb limb{{points.front()}, {links_[first].size() == 1, links_[knot].size() == 1}};
    add_straightened(points, 0.05 * thickness_, limb.points);
    // What runs along an axis but for rounding should do so exactly.
    for (const auto& [from, to] : std::views::pairwise(limb.points)) {
      for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(to[axis] - from[axis]) < 0.01 * thickness_) to[axis] = from[axis];
      }
    }
    return limb;
  }

  const Mesh& shell_;
  double thickness_;
  std::vector<std::set<int>> neighbours_;  ///< Of each vertex.
  std::vector<int> knot_of_;               ///< Of each vertex.
  std::vector<Vec3> knots_;
  std::vector<std::set<int>> links_;  ///< Of each knot.
};

/// Judges by some hundreds of triangles.
bool lies_round(const Mesh& shell, const std::vector<Limb>& limbs, double reach) {
  const auto is_near = [&](const Vec3& point) {
    return std::ranges::any_of(limbs, [&](const Limb& limb) {
      return std::ranges::any_of(std::views::pairwise(limb.points), [&](const auto& ends) {
        return distance_to_segment(point, std::get<0>(ends), std::get<1>(ends)) <= reach;
      });
    });
  };
  for (std::size_t i = 0; i < shell.triangles.size(); i += shell.triangles.size() / 1000 + 1) {
    if (!is_near(mean_of(shell, shell.triangles[i]))) return false;
  }
  return true;
}

/// A free end is a cylinder, since the round end of a wire would reach into the gap beyond it.
void add_limb(Limb limb, double radius, std::vector<Geometry>& bodies) {
  for (const bool is_free : limb.is_free) {
    std::ranges::reverse(limb.points);
    if (!is_free || limb.points.size() < 2) continue;
    const Vec3 end = limb.points.back();
    limb.points.pop_back();
    bodies.emplace_back(Cylinder{end, limb.points.back(), radius});
  }
  if (limb.points.size() > 1) bodies.emplace_back(Wire{std::move(limb.points), radius});
}

}  // namespace

std::vector<Geometry> as_rods(const Mesh& shell) {
  constexpr double least_slenderness = 5;  // Its extent over its thickness.
  const double thickness = thickness_of(shell);
  const Box box = bounds(Wire{shell.vertices});
  if (thickness == 0 || length(box.to - box.from) < least_slenderness * thickness) return {};
  const std::vector<Limb> limbs = Skeleton(shell, thickness).limbs();
  double run = 0, sides = area_of(shell);
  for (const Limb& limb : limbs) {
    for (const auto& [from, to] : std::views::pairwise(limb.points)) run += length(to - from);
    sides -= static_cast<double>(std::ranges::count(limb.is_free, true)) * pi * thickness * thickness / 4;
  }
  const double girth = sides / run / (pi * thickness);  // Of a circle 1, and of a square 1.27.
  if (!(girth > 0.95 && girth < 1.35) || !lies_round(shell, limbs, 0.8 * thickness)) return {};
  // This mean is within 1% of the radius that has the capacitance of a regular polygon.
  const double radius = thickness / 2 * (1 + 2 * girth) / 3;
  std::vector<Geometry> bodies;
  for (const Limb& limb : limbs) add_limb(limb, radius, bodies);
  return bodies;
}

}  // namespace fieldfare
