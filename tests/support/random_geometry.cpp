#include "support/random_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/affine.hpp"

namespace fieldfare::testing {
namespace {

Vec3 minus(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

bool holds(const Box& box, const Vec3& point) {
  return std::ranges::all_of(std::array{0, 1, 2},
                             [&](int axis) { return point[axis] >= box.from[axis] && point[axis] <= box.to[axis]; });
}

bool holds(const Sphere& sphere, const Vec3& point) {
  const Vec3 offset = minus(point, sphere.center);
  return dot(offset, offset) <= sphere.radius * sphere.radius;
}

bool holds(const Cylinder& cylinder, const Vec3& point) {
  const Vec3 run = minus(cylinder.to, cylinder.from);
  const Vec3 offset = minus(point, cylinder.from);
  const double share = dot(offset, run) / dot(run, run);
  return share >= 0 && share <= 1 &&
         dot(offset, offset) - share * dot(offset, run) <= cylinder.radius * cylinder.radius;
}

/// The winding number is the angle through which the outline turns about the point.
bool holds(const Polygon& polygon, const Vec3& point) {
  const double level = point[polygon.normal] - polygon.at;
  if (level < std::min(0.0, polygon.height) || level > std::max(0.0, polygon.height)) return false;
  const auto seen = [&](const Vec2& corner) {
    return Complex(corner[0] - point[next_axis(polygon.normal)], corner[1] - point[next_axis(polygon.normal, 2)]);
  };
  double angle = 0;
  for (std::size_t i = 0; i < polygon.points.size(); ++i) {
    angle += std::arg(seen(polygon.points[(i + 1) % polygon.points.size()]) / seen(polygon.points[i]));
  }
  return std::abs(angle) > pi;
}

bool holds(const Wire& wire, const Vec3& point) {
  for (std::size_t i = 0; i < wire.points.size(); ++i) {
    if (holds(Sphere{wire.points[i], wire.radius}, point)) return true;
    if (i > 0 && holds(Cylinder{wire.points[i - 1], wire.points[i], wire.radius}, point)) return true;
  }
  return false;
}

bool holds(const Revolution& body, const Vec3& point) {
  return std::ranges::any_of(std::array{1.0, -1.0}, [&](double side) {
    const double turn = std::atan2(side * point[1], side * point[0]) - body.from_angle;
    return std::fmod(turn + 8 * pi, 2 * pi) <= body.to_angle - body.from_angle &&
           holds(Polygon{2, 0, 0, body.points}, {side * std::hypot(point[0], point[1]), point[2], 0});
  });
}

bool holds(const Composite& composite, const Vec3& point) {
  const auto holds_point = [&](const Geometry& body) { return contains(body, image(inverse(composite.map), point)); };
  return std::ranges::any_of(composite.parts, holds_point) && std::ranges::none_of(composite.holes, holds_point);
}

template <class Body>
bool holds(const Body&, const Vec3&) {
  throw std::logic_error("there is no plain test for this kind of body");
}

}  // namespace

Geometry random_geometry(std::mt19937& random, double size) {
  const auto between = [&](double low, double high) {
    return size * std::uniform_real_distribution(low, high)(random);
  };
  const auto point = [&] { return Vec3{between(-0.1, 1.1), between(-0.1, 1.1), between(-0.1, 1.1)}; };
  const Vec3 start = point();
  const int axis = static_cast<int>(random() % 3);
  switch (random() % 5) {
    case 0:
      return Box{start, {start[0] + between(0.1, 0.7), start[1] + between(0.1, 0.7), start[2] + between(0.1, 0.7)}};
    case 1:
      return Sphere{start, between(0.1, 0.5)};
    case 2:
      return Cylinder{start, point(), between(0.05, 0.3)};
    case 3: {
      Vec3 end = start;
      end[axis] = between(-0.1, 1.1);
      return Cylinder{start, end, between(0.05, 0.3)};
    }
    default:
      Polygon polygon{axis, start[axis], between(-0.7, 0.7)};
      polygon.points.resize(3 + random() % 7);
      for (Vec2& corner : polygon.points) corner = {between(-0.1, 1.1), between(-0.1, 1.1)};
      return polygon;
  }
}

Geometry random_composite(std::mt19937& random, double size) {
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  const auto point = [&] { return Vec3{size * between(0, 1), size * between(0, 1), size * between(0, 1)}; };
  const auto any_body = [&]() -> Geometry {
    if (random() % 2 == 0) return random_geometry(random, size);
    if (random() % 2 == 0) return Wire{{point(), point(), point()}, size * between(0.05, 0.2)};
    Revolution body{std::vector<Vec2>(3 + random() % 4), between(-4, 4)};
    body.to_angle = body.from_angle + between(1, 8);
    for (Vec2& corner : body.points) corner = {size * between(-0.2, 1), size * between(0, 1)};
    return body;
  };
  Composite composite{{any_body()}};
  if (random() % 2 == 0) composite.holes.push_back(any_body());
  composite.map = compose(scaling({between(0.7, 1.4), between(0.7, 1.4), 1}), rotation(point(), between(-0.7, 0.7)));
  return composite;
}

bool contains(const Geometry& geometry, const Vec3& point) {
  return std::visit([&](const auto& body) { return holds(body, point); }, geometry);
}

}  // namespace fieldfare::testing
