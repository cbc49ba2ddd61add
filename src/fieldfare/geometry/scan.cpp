#include "fieldfare/geometry/scan.hpp"

#include <tuple>

#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/path.hpp"
#include "fieldfare/geometry/pierce.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

/// Chords of a plane figure along its first coordinate, at the given levels of the second.
/// Each side visits only the lines that it meets.
Chords scan_figure(const std::vector<Vec2>& corners, std::span<const double> levels, double slack) {
  struct Crossing {
    int line;
    double at;
    int turn;
  };
  std::vector<Crossing> crossings;
  Chords chords;
  for (std::size_t side = 0; side < corners.size(); ++side) {
    Vec2 low = corners[side];
    Vec2 high = corners[(side + 1) % corners.size()];
    const int turn = low[1] < high[1] ? 1 : -1;
    if (turn < 0) std::swap(low, high);
    const double rise = high[1] - low[1];
    for_lines(levels, low[1] - slack, high[1] + slack, [&](int line, double level) {
      const double at = std::lerp(low[0], high[0], rise > 0 ? std::clamp((level - low[1]) / rise, 0.0, 1.0) : 0);
      if (rise <= slack) chords.push_back({line, std::min(low[0], high[0]) - slack, std::max(low[0], high[0]) + slack});
      // Winding counts a side without its lower end, so corners need chords of their own.
      if (level > low[1] + slack) {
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

/// Gathers the chords of bodies that all lie under one map.
class Scanner {
 public:
  Scanner(std::span<const double> ys, double z, double slack, const Affine& map, Chords& chords)
      : ys_(ys), z_(z), slack_(slack), map_(map), plain_(is_identity(map)), chords_(chords) {
    if (plain_) return;
    const Affine back = inverse(map);
    const auto column = [&](int axis) {
      return Vec3{back.matrix[0][axis], back.matrix[1][axis], back.matrix[2][axis]};
    };
    along_ = column(0);
    across_ = column(1);
    origin_ = image(back, {0, 0, z});
    own_slack_ = slack * std::max({length(along_), length(across_), length(column(2))});
  }

  void add(const Geometry& geometry) { std::visit(*this, geometry); }

  void operator()(const Box& box) {
    if (!plain_) return add_convex(box);
    for_lines_in(box, [&](int line, double) { chords_.push_back({line, box.from[0] - slack_, box.to[0] + slack_}); });
  }

  void operator()(const Sphere& sphere) { add_convex(sphere); }
  void operator()(const Cylinder& cylinder) { add_convex(cylinder); }
  void operator()(const Path& path) { (*this)(outline(path)); }
  void operator()(const Polyhedron& polyhedron) { polyhedron.surface->scan(map_, ys_, z_, slack_, chords_); }
  void operator()(const Region&) {}

  void operator()(const Wire& wire) {
    const Vec3& up = map_.matrix[2];
    const double reach = wire.radius * length(up) + slack_;
    const auto height = [&](std::size_t i) { return dot(up, wire.points[i]) + map_.offset[2] - z_; };
    for (std::size_t i = 0; i < wire.points.size(); ++i) {
      const std::size_t next = std::min(i + 1, wire.points.size() - 1);
      if (std::min(height(i), height(next)) > reach || std::max(height(i), height(next)) < -reach) continue;
      add_convex(Sphere{wire.points[i], wire.radius});
      add_convex(Cylinder{wire.points[i], wire.points[next], wire.radius});
    }
  }

  void operator()(const Revolution& body) {
    for_lines_in(bounds(body, map_), [&](int line, double y) {
      for (const Interval& piece : pierce(body, ray(y), own_slack_)) add(line, piece);
    });
  }

  /// Seen along the polygon's normal the lines are still parallel, so one pass over its sides serves them all.
  void operator()(const Polygon& polygon) {
    const int normal = polygon.normal;
    const Vec2 way = in_plane(along_, normal);
    const Vec2 u = way == Vec2{} ? Vec2{1, 0} : normalised(way);
    const int handedness = cross(u, in_plane(across_, normal)) < 0 ? -1 : 1;
    const auto seen = [&](const Vec2& point) { return Vec2{dot(u, point), handedness * cross(u, point)}; };

    std::vector<Vec2> corners;
    corners.reserve(polygon.points.size());
    Vec2 least = polygon.points[0];
    Vec2 most = least;
    for (const Vec2& point : polygon.points) {
      corners.push_back(seen(point));
      least = {std::min(least[0], point[0]), std::min(least[1], point[1])};
      most = {std::max(most[0], point[0]), std::max(most[1], point[1])};
    }
    Box box{in_space(least, normal, polygon.at), in_space(most, normal, polygon.at)};
    (polygon.height < 0 ? box.from : box.to)[normal] += polygon.height;

    const double first_level = seen(in_plane(origin_, normal))[1];
    const double spacing = seen(in_plane(across_, normal))[1];
    std::vector<double> levels;
    int first = 0;
    for_lines_in(bounds(box, map_), [&](int line, double y) {
      if (levels.empty()) first = line;
      levels.push_back(first_level + y * spacing);
    });
    for (const Chord& chord : scan_figure(corners, levels, own_slack_)) {
      const Vec3 start = ray(ys_[first + chord.line]).origin;
      add(first + chord.line,
          common(within(dot(u, in_plane(start, normal)), length(way), chord.from, chord.to),
                 within(start[normal], along_[normal], box.from[normal] - own_slack_, box.to[normal] + own_slack_)));
    }
  }

  void operator()(const Composite& composite) {
    const Affine map = plain_ ? composite.map : compose(composite.map, map_);
    const auto scan_all = [&](const std::vector<Geometry>& bodies) {
      Chords found;
      Scanner scanner(ys_, z_, slack_, map, found);
      for (const Geometry& body : bodies) scanner.add(body);
      merge(found);
      return found;
    };
    Chords rest = scan_all(composite.parts);
    if (!rest.empty() && !composite.holes.empty()) rest = subtract(rest, scan_all(composite.holes));
    chords_.insert(chords_.end(), rest.begin(), rest.end());
  }

 private:
  /// One of the lines, in the frame of the bodies. Its parameter is x.
  [[nodiscard]] Ray ray(double y) const { return {origin_ + y * across_, along_}; }

  void add(int line, const Interval& piece) {
    if (piece.from <= piece.to) chords_.push_back({line, piece.from, piece.to});
  }

  template <class Visit>
  void for_lines_in(const Box& box, Visit visit) const {
    if (z_ < box.from[2] - slack_ || z_ > box.to[2] + slack_) return;
    for_lines(ys_, box.from[1] - slack_, box.to[1] + slack_, visit);
  }

  template <class Body>
  void add_convex(const Body& body) {
    for_lines_in(bounds(body, map_), [&](int line, double y) { add(line, pierce(body, ray(y), own_slack_)); });
  }

  std::span<const double> ys_;
  double z_;
  double slack_;
  const Affine& map_;
  bool plain_;
  Chords& chords_;
  Vec3 origin_{0, 0, z_};
  Vec3 along_{1, 0, 0};
  Vec3 across_{0, 1, 0};
  double own_slack_ = slack_;
};

}  // namespace

Chords scan(const Geometry& geometry, std::span<const double> ys, double z, double slack) {
  Chords chords;
  Scanner(ys, z, slack, Affine{}, chords).add(geometry);
  return chords;
}

Chords scan_segment(const Geometry& geometry, const Vec3& from, const Vec3& to, double slack) {
  const Vec3 along = normalised(to - from);
  const Vec3 across = normalised(cross(along, std::abs(along[0]) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  Affine frame{{along, across, cross(along, across)}};
  frame.offset = -1.0 * image(frame, from);
  Chords chords;
  Scanner(std::array{0.0}, 0, slack, frame, chords).add(geometry);
  std::erase_if(chords, [&](const Chord& chord) { return chord.to < 0 || chord.from > length(to - from); });
  for (Chord& chord : chords) chord = {0, std::max(chord.from, 0.0), std::min(chord.to, length(to - from))};
  merge(chords);
  return chords;
}

}  // namespace fieldfare
