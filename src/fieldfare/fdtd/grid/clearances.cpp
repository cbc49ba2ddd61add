#include "fieldfare/fdtd/grid/clearances.hpp"

#include <algorithm>
#include <set>

#include "fieldfare/fdtd/discretise/wires.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

constexpr std::size_t lumped = std::numeric_limits<std::size_t>::max();

/// A strut, or else a box: a face, a port or an element.
struct Obstacle {
  Box bounds;
  std::size_t feature = lumped;
  const Strut* strut = nullptr;
  const Face* face = nullptr;

  [[nodiscard]] double radius() const { return strut != nullptr ? strut->radius : 0; }
  /// Of the box, or of the strut's centre line.
  [[nodiscard]] Vec3 nearest_to(Vec3 point) const {
    if (strut == nullptr) {
      for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], bounds.from[axis], bounds.to[axis]);
      return point;
    }
    const Vec3 way = strut->to - strut->from;
    if (way == Vec3{}) return strut->from;
    return strut->from + std::clamp(dot(point - strut->from, way) / dot(way, way), 0.0, 1.0) * way;
  }
};

Box bounds_of(const Strut& strut) {
  const Box line = hull({strut.from, strut.from}, {strut.to, strut.to});
  const Vec3 radius{strut.radius, strut.radius, strut.radius};
  return {line.from - radius, line.to + radius};
}

struct Approach {
  double width = 0;
  std::array<Vec3, 2> points{};  ///< On the centre lines.
  const Obstacle* obstacle = nullptr;
};

/// The distance from a point on the strut is convex, so halving by its slope finds its least.
Approach approach(const Strut& strut, const Obstacle& obstacle) {
  const auto at = [&](double share) {
    const Vec3 point = strut.from + share * (strut.to - strut.from);
    const Vec3 other = obstacle.nearest_to(point);
    return Approach{length(other - point) - strut.radius - obstacle.radius(), {point, other}, &obstacle};
  };
  const Vec3 way = strut.to - strut.from;
  const double level = 1e-9 * dot(way, way);
  const auto slope = [&](double share) {
    const Vec3 point = strut.from + share * way;
    return dot(point - obstacle.nearest_to(point), way);
  };
  if (slope(0) > level) return at(0);
  if (slope(1) < -level) return at(1);
  Vec2 range{0, 1};
  for (int round = 0; round < 32; ++round) {
    const double middle = (range[0] + range[1]) / 2;
    const double rise = slope(middle);
    if (std::abs(rise) <= level) break;
    range[rise > 0 ? 1 : 0] = middle;
  }
  return at((range[0] + range[1]) / 2);
}

class Obstacles {
 public:
  Obstacles(const Survey& survey, const std::vector<Strut>& struts)
      : survey_(survey), short_length_(2 * survey.largest_cell) {
    for (const Strut& strut : struts) add({bounds_of(strut), strut.feature, &strut});
    for (const Face& face : survey.faces) {
      if (face.hollow || !face.tangent) add({face.extent, face.body, nullptr, &face});
    }
    for (const Gap& gap : lumped_gaps(survey.model)) add({gap.box});
    std::ranges::stable_sort(short_, {}, start);
  }

  /// Nearest first.
  [[nodiscard]] std::vector<Approach> near(const Strut& strut) const {
    const Box box = bounds_of(strut);
    std::vector<Approach> found;
    const auto consider = [&](const Obstacle& other) {
      if (other.strut == &strut || distance(box, other.bounds) >= strut.reach || !matters(strut, other)) return;
      if (const Approach nearest = approach(strut, other); is_on_metal(nearest)) found.push_back(nearest);
    };
    std::ranges::for_each(long_, consider);
    std::for_each(std::ranges::lower_bound(short_, box.from[0] - strut.reach - short_length_, {}, start),
                  std::ranges::upper_bound(short_, box.to[0] + strut.reach, {}, start), consider);
    std::ranges::stable_sort(found, {}, &Approach::width);
    return found;
  }

 private:
  static double start(const Obstacle& obstacle) { return obstacle.bounds.from[0]; }
  void add(const Obstacle& obstacle) {
    (sides(obstacle.bounds)[0] > short_length_ ? long_ : short_).push_back(obstacle);
  }

  [[nodiscard]] bool matters(const Strut& strut, const Obstacle& other) const {
    const Feature& feature = survey_.features[strut.feature];
    if (other.feature < survey_.features.size()) {
      // A wire sees a disc by its faces. All else sees any cylinder as a strut.
      const Feature& seen = survey_.features[other.feature];
      const bool by_faces = feature.wire && !as_wire(seen.geometry);
      if (seen.metal && std::holds_alternative<Cylinder>(seen.geometry) && by_faces != (other.face != nullptr))
        return false;
    }
    const auto* polygon = std::get_if<Polygon>(&feature.geometry);
    if (polygon == nullptr) return other.face == nullptr || other.feature != strut.feature;
    // A polygon's side matters within its own layer, since the faces above and below it are measured as faces.
    if (other.face != nullptr && other.face->axis == polygon->normal) return false;
    return separation(feature.box, other.bounds)[polygon->normal] <= survey_.touching;
  }

  /// The face of a polygon does not fill its bounds.
  [[nodiscard]] bool is_on_metal(const Approach& nearest) const {
    const Face* face = nearest.obstacle->face;
    if (face == nullptr || face->hollow) return true;
    const Geometry& geometry = survey_.features[face->body].geometry;
    const auto* polygon = std::get_if<Polygon>(&geometry);
    return polygon == nullptr || polygon->normal != face->axis || holds(geometry, nearest.points[1], survey_.touching);
  }

  const Survey& survey_;
  double short_length_;
  std::vector<Obstacle> short_;  ///< Along x, on which they are sorted.
  std::vector<Obstacle> long_;
};

/// Whether something else lies about half way, so that the two points are joined or that is the nearer neighbour.
bool is_bridged(const Approach& gap, const std::vector<Approach>& others) {
  const Vec3 middle = 0.5 * (gap.points[0] + gap.points[1]);
  return std::ranges::any_of(others, [&](const Approach& other) {
    const double off = length(other.obstacle->nearest_to(middle) - middle) - other.obstacle->radius();
    return other.obstacle != gap.obstacle && other.obstacle->face == nullptr && off < 0.25 * gap.width;
  });
}

/// Whether the way between two sides of a metal polygon runs through that polygon.
bool is_within_metal(const Survey& survey, const Feature& feature, const Approach& gap) {
  return feature.metal && std::holds_alternative<Polygon>(feature.geometry) &&
         holds(feature.geometry, 0.5 * (gap.points[0] + gap.points[1]), survey.touching);
}

}  // namespace

std::vector<Clearance> measure_clearances(const Survey& survey, const std::vector<Strut>& struts) {
  if (struts.empty()) return {};
  const Obstacles obstacles(survey, struts);
  std::vector<std::vector<Approach>> gaps(struts.size());
  std::set<std::pair<std::size_t, std::size_t>> touching;
  for (std::size_t i = 0; i < struts.size(); ++i) {
    const std::vector<Approach> near = obstacles.near(struts[i]);
    std::set<std::size_t> served;
    for (const Approach& gap : near) {
      const std::size_t other = gap.obstacle->feature;
      if (other == lumped || gap.width >= struts[i].reach || served.contains(other)) continue;
      if (gap.width <= survey.touching) {
        if (other != struts[i].feature) touching.insert(std::minmax(other, struts[i].feature));
      } else if (!is_bridged(gap, near) &&
                 !(other == struts[i].feature && is_within_metal(survey, survey.features[other], gap))) {
        gaps[i].push_back(gap);
        served.insert(other);
      }
    }
  }
  std::vector<Clearance> clearances(struts.size());
  for (std::size_t i = 0; i < struts.size(); ++i) {
    const auto gap = std::ranges::find_if(gaps[i], [&](const Approach& one) {
      return !touching.contains(std::minmax(one.obstacle->feature, struts[i].feature));
    });
    if (gap == gaps[i].end()) continue;
    const auto& [own, other] = gap->points;
    const Vec3 way = normalised(other - own);
    const Vec3 from = own + struts[i].radius * way;
    const Vec3 to = other - gap->obstacle->radius() * way;
    clearances[i] = {gap->width, hull({from, from}, {to, to})};
  }
  return clearances;
}

}  // namespace fieldfare::fdtd
