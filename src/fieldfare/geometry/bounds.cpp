#include "fieldfare/geometry/bounds.hpp"

#include <algorithm>
#include <limits>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/error.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/path.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

// The reach of a body is the largest product of one of its points with the vector `way`.

template <class Items, class Value>
double largest(const Items& items, Value value) {
  double most = -std::numeric_limits<double>::infinity();
  for (const auto& item : items) most = std::max(most, value(item));
  return most;
}

double reach(const Box& box, const Vec3& way) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) sum += way[axis] * (way[axis] > 0 ? box.to : box.from)[axis];
  return sum;
}

double reach(const Sphere& sphere, const Vec3& way) { return dot(sphere.center, way) + sphere.radius * length(way); }

double reach(const Cylinder& cylinder, const Vec3& way) {
  const double lean = cylinder.from == cylinder.to ? 0 : length(cross(normalised(cylinder.to - cylinder.from), way));
  return std::max(dot(cylinder.from, way), dot(cylinder.to, way)) + cylinder.radius * lean;
}

double reach(const Polygon& polygon, const Vec3& way) {
  const Vec2 flat = in_plane(way, polygon.normal);
  const double across = way[polygon.normal];
  const double ends = std::max(across * polygon.at, across * (polygon.at + polygon.height));
  return flat == Vec2{} ? ends : ends + largest(polygon.points, [&](const Vec2& point) { return dot(point, flat); });
}

double reach(const Path& path, const Vec3& way) { return reach(outline(path), way); }

double reach(const Wire& wire, const Vec3& way) {
  return largest(wire.points, [&](const Vec3& point) { return dot(point, way); }) + wire.radius * length(way);
}

double reach(const Revolution& body, const Vec3& way) {
  const auto of_unit_arc = [&](const Vec2& flat) {
    const double turn = std::atan2(flat[1], flat[0]) - body.from_angle;
    if (turn - 2 * pi * std::floor(turn / (2 * pi)) <= body.to_angle - body.from_angle) return length(flat);
    return largest(std::array{body.from_angle, body.to_angle},
                   [&](double angle) { return dot(flat, {std::cos(angle), std::sin(angle)}); });
  };
  const double near_side = of_unit_arc({way[0], way[1]});
  const double far_side = of_unit_arc({-way[0], -way[1]});
  return largest(body.points, [&](const Vec2& point) {
    return std::abs(point[0]) * (point[0] > 0 ? near_side : far_side) + point[1] * way[2];
  });
}

double reach(const Polyhedron& polyhedron, const Vec3& way) {
  FF_ASSERT(polyhedron.surface != nullptr);
  return polyhedron.surface->reach(way);
}

double reach(const Region& region, const Vec3& way) { return reach(region.bounds, way); }

double reach(const Composite& composite, const Vec3& way) {
  const auto& rows = composite.map.matrix;
  const Vec3 own_way = way[0] * rows[0] + way[1] * rows[1] + way[2] * rows[2];
  return dot(composite.map.offset, way) + largest(composite.parts, [&](const Geometry& part) {
           return std::visit([&](const auto& body) { return reach(body, own_way); }, part);
         });
}

}  // namespace

Box bounds(const Geometry& geometry, const Affine& map) {
  Box box;
  std::visit(
      [&](const auto& body) {
        for (int axis = 0; axis < 3; ++axis) {
          box.from[axis] = map.offset[axis] - reach(body, -1 * map.matrix[axis]);
          box.to[axis] = map.offset[axis] + reach(body, map.matrix[axis]);
        }
      },
      geometry);
  return box;
}

Box hull(const Box& a, const Box& b) {
  Box both;
  for (int axis = 0; axis < 3; ++axis) {
    both.from[axis] = std::min(a.from[axis], b.from[axis]);
    both.to[axis] = std::max(a.to[axis], b.to[axis]);
  }
  return both;
}

Box grown(Box box, double margin) {
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] -= margin;
    box.to[axis] += margin;
  }
  return box;
}

Box clipped(Box box, const Box& limits) {
  for (int axis = 0; axis < 3; ++axis) {
    box.from[axis] = std::clamp(box.from[axis], limits.from[axis], limits.to[axis]);
    box.to[axis] = std::clamp(box.to[axis], limits.from[axis], limits.to[axis]);
  }
  return box;
}

bool encloses(const Box& outer, const Box& inner) {
  const Box both = hull(outer, inner);
  return both.from == outer.from && both.to == outer.to;
}

bool overlap(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.to[axis] < b.from[axis] || b.to[axis] < a.from[axis]) return false;
  }
  return true;
}

}  // namespace fieldfare
