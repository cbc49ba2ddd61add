#include "fieldfare/geometry/transform.hpp"

#include <algorithm>
#include <optional>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/path.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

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
  for (int target = 0; target < 3; ++target) {
    const auto apart = [&](int turns) {
      return map.matrix[target][next_axis(axis, turns)] == 0 && map.matrix[next_axis(target, turns)][axis] == 0;
    };
    if (apart(1) && apart(2)) return target;
  }
  return std::nullopt;
}

template <class Body>
Geometry mapped(const Body& body, const Affine& map) {
  return Composite{{body}, {}, map};
}

Geometry image_of(const Sphere& sphere, const Affine& map) {
  if (const auto scale = uniform_scale(map)) return Sphere{image(map, sphere.center), *scale * sphere.radius};
  return mapped(sphere, map);
}

Geometry image_of(const Cylinder& cylinder, const Affine& map) {
  const auto scale = uniform_scale(map);
  if (!scale) return mapped(cylinder, map);
  return Cylinder{image(map, cylinder.from), image(map, cylinder.to), *scale * cylinder.radius};
}

Geometry image_of(Wire wire, const Affine& map) {
  const auto scale = uniform_scale(map);
  if (!scale && wire.radius > 0) return mapped(wire, map);
  for (Vec3& point : wire.points) point = image(map, point);
  wire.radius *= scale.value_or(0);
  return wire;
}

Geometry image_of(const Polygon& polygon, const Affine& map) {
  const auto normal = image_of_axis(map, polygon.normal);
  if (!normal) return mapped(polygon, map);
  const double stretch = map.matrix[*normal][polygon.normal];
  Polygon result{*normal, stretch * polygon.at + map.offset[*normal], stretch * polygon.height};
  for (const Vec2& corner : polygon.points) {
    result.points.push_back(in_plane(image(map, in_space(corner, polygon.normal, 0)), *normal));
  }
  return result;
}

Geometry image_of(const Path& path, const Affine& map) { return image_of(outline(path), map); }

Geometry image_of(const Box& box, const Affine& map) {
  if (image_of_axis(map, 0) && image_of_axis(map, 1)) return bounds(box, map);
  const Vec3 size = box.to - box.from;
  if (std::ranges::count(size, 0.0) >= 2) return image_of(Wire{{box.from, box.to}}, map);
  for (int normal = 0; normal < 3; ++normal) {
    if (!image_of_axis(map, normal)) continue;
    const Vec2 low = in_plane(box.from, normal);
    const Vec2 high = in_plane(box.to, normal);
    return image_of(Polygon{normal, box.from[normal], size[normal], {low, {high[0], low[1]}, high, {low[0], high[1]}}},
                    map);
  }
  return mapped(box, map);
}

Geometry image_of(const Revolution& revolution, const Affine& map) { return mapped(revolution, map); }

Geometry image_of(const Polyhedron& polyhedron, const Affine& map) { return mapped(polyhedron, map); }

Geometry image_of(const Region& region, const Affine& map) {
  return Region{bounds(region.bounds, map),
                [holds = region.holds, back = inverse(map)](const Vec3& point) { return holds(image(back, point)); }};
}

Geometry image_of(const Composite& composite, const Affine& map) {
  const Affine whole = compose(composite.map, map);
  Composite result;
  for (const Geometry& part : composite.parts) result.parts.push_back(transformed(part, whole));
  for (const Geometry& hole : composite.holes) result.holes.push_back(transformed(hole, whole));
  if (result.parts.size() == 1 && result.holes.empty()) return std::move(result.parts[0]);
  return result;
}

}  // namespace

Geometry transformed(const Geometry& geometry, const Affine& map) {
  if (is_identity(map) && !std::holds_alternative<Path>(geometry)) return geometry;
  return std::visit([&](const auto& body) { return image_of(body, map); }, geometry);
}

}  // namespace fieldfare
