#include "fieldfare/geometry/transform.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/geometry/bounds.hpp"

namespace fieldfare {
namespace {

double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The factor by which the map stretches all lengths, if there is one.
std::optional<double> uniform_scale(const Affine& map) {
  const double square = dot(map.matrix[0], map.matrix[0]);
  for (int row = 0; row < 3; ++row) {
    const double stretch = dot(map.matrix[row], map.matrix[row]) - square;
    const double shear = dot(map.matrix[row], map.matrix[next_axis(row)]);
    if (std::max(std::abs(stretch), std::abs(shear)) > 1e-6 * square) return std::nullopt;
  }
  return std::sqrt(square);
}

/// The axis that `axis` becomes, if the planes across the one become planes across the other.
std::optional<int> image_of_axis(const Affine& map, int axis) {
  for (int image = 0; image < 3; ++image) {
    const auto apart = [&](int turns) {
      return map.matrix[image][next_axis(axis, turns)] == 0 && map.matrix[next_axis(image, turns)][axis] == 0;
    };
    if (apart(1) && apart(2)) return image;
  }
  return std::nullopt;
}

std::optional<Geometry> image(const Sphere& sphere, const Affine& map) {
  if (const auto scale = uniform_scale(map)) return Sphere{map(sphere.center), *scale * sphere.radius};
  return std::nullopt;
}

std::optional<Geometry> image(const Cylinder& cylinder, const Affine& map) {
  if (const auto scale = uniform_scale(map))
    return Cylinder{map(cylinder.from), map(cylinder.to), *scale * cylinder.radius};
  return std::nullopt;
}

std::optional<Geometry> image(const Polygon& polygon, const Affine& map) {
  const auto normal = image_of_axis(map, polygon.normal);
  if (!normal) return std::nullopt;
  const double stretch = map.matrix[*normal][polygon.normal];
  Polygon result{*normal, stretch * polygon.at + map.offset[*normal], stretch * polygon.height};
  for (const Vec2& corner : polygon.points) {
    Vec3 point{};
    point[next_axis(polygon.normal)] = corner[0];
    point[next_axis(polygon.normal, 2)] = corner[1];
    point = map(point);
    result.points.push_back({point[next_axis(*normal)], point[next_axis(*normal, 2)]});
  }
  return result;
}

std::optional<Geometry> image(const Box& box, const Affine& map) {
  for (int normal = 0; normal < 3; ++normal) {
    const int p = next_axis(normal);
    const int q = next_axis(normal, 2);
    const Polygon prism{
        normal,
        box.from[normal],
        box.to[normal] - box.from[normal],
        {{box.from[p], box.from[q]}, {box.to[p], box.from[q]}, {box.to[p], box.to[q]}, {box.from[p], box.to[q]}}};
    if (auto result = image(prism, map)) return image_of_axis(map, p) ? bounds(*result) : result;
  }
  return std::nullopt;
}

}  // namespace

Affine Affine::scaling(const Vec3& factors) { return {{{{factors[0], 0, 0}, {0, factors[1], 0}, {0, 0, factors[2]}}}}; }

Affine Affine::rotation(const Vec3& axis, double angle) {
  // Files hold angles to about seven digits, and a right angle must stay one.
  constexpr double rounding = 1e-6;
  double cosine = std::cos(angle);
  double sine = std::sin(angle);
  if (std::min(std::abs(cosine), std::abs(sine)) < rounding) {
    cosine = std::round(cosine);
    sine = std::round(sine);
  }
  const double length = std::sqrt(dot(axis, axis));
  const Vec3 unit{axis[0] / length, axis[1] / length, axis[2] / length};
  Affine map;
  for (int row = 0; row < 3; ++row) {
    const int p = next_axis(row);
    const int q = next_axis(row, 2);
    map.matrix[row][row] = unit[row] * unit[row] + cosine * (1 - unit[row] * unit[row]);
    map.matrix[row][p] = unit[row] * unit[p] * (1 - cosine) - unit[q] * sine;
    map.matrix[row][q] = unit[row] * unit[q] * (1 - cosine) + unit[p] * sine;
  }
  return map;
}

Vec3 Affine::operator()(const Vec3& point) const {
  return {dot(matrix[0], point) + offset[0], dot(matrix[1], point) + offset[1], dot(matrix[2], point) + offset[2]};
}

Affine Affine::then(const Affine& next) const {
  Affine both{.offset = next(offset)};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      both.matrix[row][column] = dot(next.matrix[row], {matrix[0][column], matrix[1][column], matrix[2][column]});
    }
  }
  return both;
}

std::optional<Geometry> transformed(const Geometry& geometry, const Affine& map) {
  return std::visit([&](const auto& body) { return image(body, map); }, geometry);
}

}  // namespace fieldfare
