#include "fieldfare/geometry/thickness.hpp"

#include <algorithm>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {

double strip_width(const Polygon& polygon) {
  using namespace vectors;
  double twice_area = 0;
  double perimeter = 0;
  for (std::size_t i = 0; i < polygon.points.size(); ++i) {
    const Vec2& from = polygon.points[i];
    const Vec2& to = polygon.points[(i + 1) % polygon.points.size()];
    twice_area += cross(from, to);
    perimeter += length(to - from);
  }
  return std::abs(twice_area) / perimeter;
}

double thickness_of(const Geometry& geometry) {
  using namespace vectors;
  const auto of_polygon = [](const Polygon& polygon) {
    return std::min(std::abs(polygon.height), strip_width(polygon));
  };
  const auto of_path = [](const Path& path) { return std::min(std::abs(path.centre_line.height), path.width); };
  const auto of_cylinder = [](const Cylinder& rod) { return std::min(length(rod.to - rod.from), 2 * rod.radius); };
  const auto of_parts = [](const Composite& composite) {
    double thickest = 0;
    for (const Geometry& part : composite.parts) thickest = std::max(thickest, thickness_of(part));
    return thickest * std::cbrt(std::abs(determinant(composite.map)));
  };
  const auto of_bounds = [&](const auto&) {
    const Box box = bounds(geometry);
    return std::ranges::min(box.to - box.from);
  };
  return std::visit(Overloaded{of_polygon, of_path, of_cylinder, of_parts, of_bounds}, geometry);
}

}  // namespace fieldfare
