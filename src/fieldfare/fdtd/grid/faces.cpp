#include "fieldfare/fdtd/grid/faces.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/facets.hpp"

namespace fieldfare::fdtd {
namespace {

Face face_of(Box box, int axis, int outwards) {
  box.from[axis] = box.to[axis] = outwards > 0 ? box.to[axis] : box.from[axis];
  return {.extent = box, .axis = axis, .outwards = outwards};
}

void add_sides(const Polygon& polygon, const Box& box, std::vector<Face>& faces) {
  const std::vector<Vec2>& points = polygon.points;
  double twice_area = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec2& next = points[(i + 1) % points.size()];
    twice_area += points[i][0] * next[1] - next[0] * points[i][1];
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec2& from = points[i];
    const Vec2& to = points[(i + 1) % points.size()];
    for (const int across : {0, 1}) {
      const double run = to[1 - across] - from[1 - across];
      if (run == 0 || std::abs(to[across] - from[across]) > 1e-9 * std::abs(run)) continue;
      Box side = box;
      for (const int k : {0, 1}) {
        std::tie(side.from[next_axis(polygon.normal, k + 1)], side.to[next_axis(polygon.normal, k + 1)]) =
            std::minmax(from[k], to[k]);
      }
      // Going anticlockwise, the outside is on the right.
      const bool upwards = ((run > 0) == (twice_area > 0)) == (across == 0);
      faces.push_back(face_of(side, next_axis(polygon.normal, across + 1), upwards ? 1 : -1));
    }
  }
}

/// Whether two parallel faces cover a common part when seen along their axis. Meeting at a corner is not enough.
bool in_line(const Face& a, const Face& b, double touching) {
  for (const int turns : {1, 2}) {
    const int axis = next_axis(a.axis, turns);
    const double common =
        std::min(a.extent.to[axis], b.extent.to[axis]) - std::max(a.extent.from[axis], b.extent.from[axis]);
    const double shorter = std::min(a.extent.to[axis] - a.extent.from[axis], b.extent.to[axis] - b.extent.from[axis]);
    if (common < (shorter > 2 * touching ? touching : -touching)) return false;
  }
  return true;
}

bool covers(const Face& outer, const Face& inner, double touching) {
  for (int axis = 0; axis < 3; ++axis) {
    if (inner.extent.from[axis] < outer.extent.from[axis] - touching) return false;
    if (inner.extent.to[axis] > outer.extent.to[axis] + touching) return false;
  }
  return true;
}

/// Visits the faces that look the other way and are in line with `face`, from its own plane on in `direction`, until
/// `visit` returns true. The faces are those of one axis, in rising order.
template <class Visit>
void scan(std::span<const Face> faces, const Face& face, int direction, double reach, double touching, Visit visit) {
  const double start = face.at() - direction * touching;
  std::ptrdiff_t i = std::ranges::lower_bound(faces, start, {}, &Face::at) - faces.begin() - (direction > 0 ? 0 : 1);
  for (; i >= 0 && i < std::ssize(faces); i += direction) {
    const Face& other = faces[i];
    const double distance = direction * (other.at() - face.at());
    if (distance > reach) return;
    if (other.outwards != face.outwards && in_line(face, other, touching) && visit(other, distance)) return;
  }
}

void measure(std::span<const Face> faces, Face& face, double reach, double touching) {
  scan(faces, face, -face.outwards, reach, touching, [&](const Face& other, double distance) {
    const bool is_opposite = other.body == face.body || other.hollow || face.hollow;
    if (is_opposite) face.width = std::max(distance, 0.0);
    return is_opposite;
  });
  scan(faces, face, face.outwards, reach, touching, [&](const Face& other, double distance) {
    if (distance > touching) {
      face.gap = distance;
      face.across = other.extent;
      face.across_is_bore = other.hollow && other.tangent;
      return true;
    }
    // The two faces of a sheet, and sheets in one plane, lie on each other without hiding anything.
    face.hidden = face.width > touching && other.body != face.body && covers(other, face, touching);
    return face.hidden;
  });
}

}  // namespace

void add_faces(const Geometry& geometry, std::size_t body, bool hollow, std::vector<Face>& faces) {
  const std::size_t first = faces.size();
  if (const auto* polygon = std::get_if<Polygon>(&geometry)) add_sides(*polygon, bounds(geometry), faces);
  const auto* cylinder = std::get_if<Cylinder>(&geometry);
  const std::optional<int> upright = cylinder != nullptr ? axis_of(cylinder->from, cylinder->to) : std::nullopt;
  if (upright || std::holds_alternative<Sphere>(geometry)) {
    for (int way = 0; way < 6; ++way) {
      faces.push_back(face_of(bounds(geometry), way / 2, way % 2 * 2 - 1));
      faces.back().tangent = upright != way / 2;
    }
  } else {
    for (const Facet& facet : flat_facets(geometry)) faces.push_back({facet.extent, facet.axis, facet.outwards});
  }
  for (Face& face : std::span(faces).subspan(first)) {
    face.body = body;
    face.hollow = hollow;
    if (hollow) face.outwards = -face.outwards;
  }
}

std::optional<int> axis_of(const Vec3& from, const Vec3& to) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto run = [&](int turns) { return std::abs(to[next_axis(axis, turns)] - from[next_axis(axis, turns)]); };
    if (run(1) + run(2) < 1e-9 * run(0)) return axis;
  }
  return std::nullopt;
}

void measure_faces(std::vector<Face>& faces, double reach, double touching) {
  std::ranges::sort(faces, {},
                    [](const Face& face) { return std::tuple(face.axis, face.at(), face.body, face.extent.from); });
  for (int axis = 0; axis < 3; ++axis) {
    const std::span<Face> parallel = std::ranges::equal_range(faces, axis, {}, &Face::axis);
    for (Face& face : parallel) measure(parallel, face, reach, touching);
  }
}

}  // namespace fieldfare::fdtd
