#include "fieldfare/model/shape_keys.hpp"

#include <fmt/format.h>

#include <variant>

#include "fieldfare/model/checks.hpp"
#include "fieldfare/model/declare.hpp"

namespace fieldfare {
namespace {

using enum Dimension;

Keys declare(Sphere& sphere) {
  return {"Sphere",
          {required({"center", &sphere.center, "The centre.", length}),
           required({"radius", &sphere.radius, "The radius.", length, not_negative})}};
}

Keys declare(Cylinder& cylinder) {
  return {"Cylinder",
          {required({"from", &cylinder.from, "The centre of one end.", length}),
           required({"to", &cylinder.to, "The centre of the other end.", length}),
           required({"radius", &cylinder.radius, "The radius.", length, not_negative})}};
}

Keys declare(Polygon& polygon) {
  return {"Polygon",
          {{"normal", choice(polygon.normal, axis_words), "The axis across the polygon."},
           {"at", &polygon.at, "Where the polygon lies on that axis.", length},
           {"height", &polygon.height, "How far it is extruded along that axis, either way. Zero is a sheet.", length},
           required({"points", &polygon.points,
                     "The corners, as (x, y) for a normal z, (y, z) for x, and (z, x) for y.", length})}};
}

template <class Body>
Key body(std::string_view name, Geometry& geometry, std::string_view help) {
  const auto open = [&geometry] {
    if (!std::holds_alternative<Body>(geometry)) geometry = Body{};
    return declare(std::get<Body>(geometry));
  };
  return required(one_of("geometry", {name, slot::Table{open, std::holds_alternative<Body>(geometry)}, help}));
}

}  // namespace

Keys declare(Shape& shape) {
  static constexpr std::string_view later[] = {"path",   "wire",     "import",          "transform",
                                               "repeat", "subtract", "sheet_thickness", "max_size"};
  return {"[[shapes]]",
          {{"name", &shape.name, "Used in messages."},
           required({"material", &shape.material, "A built-in material, or a name from `[materials]`."}),
           body<Box>("box", shape.geometry, "A block, sheet or line along the axes."),
           body<Sphere>("sphere", shape.geometry, "A ball."),
           body<Cylinder>("cylinder", shape.geometry, "A rod in any direction."),
           body<Polygon>("polygon", shape.geometry, "A flat or extruded outline.")},
          &shape.origin,
          later};
}

void check_shapes(const Model& model) {
  for (const Shape& shape : model.shapes) {
    find_material(model, shape.material, shape.origin, "material");
    if (!model.time_domain.conventions.strict_conductors) continue;  // Shapes that fill nothing are then a warning.
    if (const auto* cylinder = std::get_if<Cylinder>(&shape.geometry); cylinder && cylinder->from == cylinder->to) {
      throw InputError(
          key_origin(shape.origin, "cylinder"),
          "from and to are the same point, so there is no axis.\nMove them apart, or draw a disc as a polygon.");
    }
    if (const auto* polygon = std::get_if<Polygon>(&shape.geometry); polygon && polygon->points.size() < 3) {
      throw InputError(key_origin(shape.origin, "polygon.points"), "a polygon needs at least three points.");
    }
  }
}

}  // namespace fieldfare
