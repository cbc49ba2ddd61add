#include "fieldfare/io/openems/primitives.hpp"

#include <fmt/format.h>

#include <cmath>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/transform.hpp"

namespace fieldfare::openems {
namespace {

constexpr std::string_view redraw = "Draw it with Box, MultiBox, Sphere, Cylinder, Polygon or LinPoly.";

/// A point on the surface of a sphere is outside it in openEMS, unlike one on that of a box or a cylinder.
constexpr double short_of_surface = 1 - 1e-9;

/// Reads the parts of a primitive in metres.
struct Reader {
  double unit = 1;

  [[nodiscard]] Vec3 point(const Node& node) const {
    const Vec3 drawn = node.point();
    return {drawn[0] * unit, drawn[1] * unit, drawn[2] * unit};
  }

  [[nodiscard]] Box box(const Node& one, const Node& other) const {
    Box result{point(one), point(other)};
    for (int axis = 0; axis < 3; ++axis) {
      if (result.from[axis] > result.to[axis]) std::swap(result.from[axis], result.to[axis]);
    }
    return result;
  }

  [[nodiscard]] std::vector<Geometry> boxes(const Node& node) const {
    const std::vector<Node> starts = node.children("StartP");
    const std::vector<Node> ends = node.children("EndP");
    if (starts.size() != ends.size()) {
      node.fail({},
                fmt::format("there are {} <StartP> but {} <EndP>.\nGive them in pairs.", starts.size(), ends.size()));
    }
    std::vector<Geometry> result;
    result.reserve(starts.size());
    for (std::size_t pair = 0; pair < starts.size(); ++pair) result.emplace_back(box(starts[pair], ends[pair]));
    return result;
  }

  [[nodiscard]] double radius(const Node& node) const {
    const double value = node.number("Radius");
    if (value < 0) node.fail("Radius", fmt::format("the value is {}, but it must be at least 0.", value));
    return value * unit;
  }

  [[nodiscard]] Polygon polygon(const Node& node, double height) const {
    Polygon result{node.axis("NormDir"), node.number("Elevation", 0) * unit, height * unit};
    for (const Node& vertex : node.children("Vertex")) {
      result.points.push_back({vertex.number("X1") * unit, vertex.number("X2") * unit});
    }
    if (result.points.empty()) node.fail({}, "the polygon has no <Vertex>.\nGive its corners, or remove it.");
    return result;
  }

  [[nodiscard]] std::vector<Geometry> bodies(const Node& node) const {
    const std::string_view tag = node.tag();
    if (tag == "Box") return {box(node.child("P1"), node.child("P2"))};
    if (tag == "MultiBox") return boxes(node);
    if (tag == "Point") return {box(node, node)};
    if (tag == "Sphere") return {Sphere{point(node.child("Center")), radius(node) * short_of_surface}};
    if (tag == "Cylinder") return {Cylinder{point(node.child("P1")), point(node.child("P2")), radius(node)}};
    if (tag == "Polygon") return {polygon(node, 0)};
    if (tag == "LinPoly") return {polygon(node, node.number("Length"))};
    node.refuse({}, fmt::format("the primitive <{}>", tag), redraw);
  }

  [[nodiscard]] Affine step(const Node& node) const {
    const std::vector<double> values = node.numbers("Argument");
    const auto is = [&](std::string_view tag, std::size_t count) {
      if (node.tag() == tag && values.size() != count) {
        node.fail("Argument", fmt::format("there are {} numbers, but {} takes {}.", values.size(), tag, count));
      }
      return node.tag() == tag;
    };
    const auto triple = [&](int first) { return Vec3{values[first], values[first + 1], values[first + 2]}; };
    if (is("Translate", 3)) return {.offset = {values[0] * unit, values[1] * unit, values[2] * unit}};
    if (is("Scale", 1)) return scaling({values[0], values[0], values[0]});
    if (is("Scale3", 3)) return scaling(triple(0));
    if (is("Rotate_X", 1)) return rotation({1, 0, 0}, values[0]);
    if (is("Rotate_Y", 1)) return rotation({0, 1, 0}, values[0]);
    if (is("Rotate_Z", 1)) return rotation({0, 0, 1}, values[0]);
    if (is("Rotate_Origin", 4)) {
      if (triple(0) == Vec3{}) node.fail("Argument", "the axis has no length.\nGive a direction, then the angle.");
      return rotation(triple(0), values[3]);
    }
    if (is("Matrix", 16))
      return {{triple(0), triple(4), triple(8)}, {values[3] * unit, values[7] * unit, values[11] * unit}};
    node.fail({},
              "there is no such transformation.\nUse Translate, Scale, Scale3, Rotate_X, Rotate_Y, Rotate_Z, "
              "Rotate_Origin or Matrix.");
  }

  [[nodiscard]] Geometry placed(const Geometry& geometry, const Node& node) const {
    const auto transformation = node.find("Transformation");
    if (!transformation || transformation->children().empty()) return geometry;
    Affine map;
    for (const Node& part : transformation->children()) map = compose(map, step(part));
    return transformed(geometry, map);
  }
};

}  // namespace

std::vector<Primitive> read_primitives(const Node& property, double metres_per_unit, std::vector<Warning>& warnings) {
  const Reader reader{metres_per_unit};
  std::vector<Primitive> primitives;
  const auto list = property.find("Primitives");
  for (const Node& node : list ? list->children() : std::vector<Node>{}) {
    const auto priority = node.find_number("Priority");
    if (!priority) {
      warnings.push_back(
          {"primitive-dropped", fmt::format("{}this part of \"{}\" has no Priority, so it is left out, as in openEMS. "
                                            "Add Priority=\"0\" to keep it.",
                                            node.origin().prefix(), property.text("Name"))});
      continue;
    }
    if (node.number("CoordSystem", 0) == 1) {
      node.refuse("CoordSystem", "a primitive in cylindrical coordinates", "Give it in Cartesian coordinates.");
    }
    for (const Geometry& body : reader.bodies(node)) {
      primitives.push_back({node, reader.placed(body, node), std::trunc(*priority)});
    }
  }
  return primitives;
}

Box plain_bounds(const Primitive& primitive) {
  if (const auto transformation = primitive.node.find("Transformation");
      transformation && !transformation->children().empty()) {
    transformation->refuse({}, "a transformation of a probe or a lumped element", "Draw it in its place.");
  }
  return bounds(primitive.geometry);
}

}  // namespace fieldfare::openems
