#include "fieldfare/io/openems/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/transform.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/io/surface/imports.hpp"

namespace fieldfare::openems {
namespace {

using namespace vectors;

/// In openEMS a point on the surface of a sphere, a spherical shell or a wire is outside it. One on that of a box, a
/// cylinder or a cylindrical shell is inside.
constexpr double just_under = 1 - 1e-9;
constexpr double just_over = 1 + 1e-9;

/// Reads one primitive in metres.
struct Reader {
  const Node& node;
  double unit = 1;
  std::vector<Warning>& warnings;
  bool cylindrical = node.number("CoordSystem", 0) == 1;

  [[nodiscard]] Vec3 point(const Node& given) const {
    const auto [x, y, z] = given.point();
    return unit * (cylindrical ? Vec3{x * std::cos(y), x * std::sin(y), z} : Vec3{x, y, z});
  }

  [[nodiscard]] Vec3 point(const char* tag) const { return point(node.child(tag)); }

  [[nodiscard]] double size(const char* attribute) const {
    const double value = node.number(attribute);
    if (value < 0) node.fail(attribute, std::format("the value is {}, but it must be at least 0.", value));
    return value * unit;
  }

  [[nodiscard]] std::vector<Node> vertices() const {
    std::vector<Node> found = node.children("Vertex");
    if (found.empty()) node.fail({}, "there is no <Vertex>.\nGive its corners, or remove it.");
    return found;
  }

  [[nodiscard]] Geometry box(const Node& one, const Node& other) const {
    if (!cylindrical || one.point() == other.point()) return bounds(Wire{{point(one), point(other)}});
    const auto [from, to] = bounds(Wire{{one.point(), other.point()}});
    const auto corner = [&](double radius, double z) { return unit * Vec2{std::max(radius, 0.0), z}; };
    return Revolution{{corner(from[0], from[2]), corner(to[0], from[2]), corner(to[0], to[2]), corner(from[0], to[2])},
                      from[1],
                      to[1]};
  }

  [[nodiscard]] std::vector<Geometry> boxes() const {
    const std::vector<Node> starts = node.children("StartP");
    const std::vector<Node> ends = node.children("EndP");
    if (starts.size() != ends.size()) {
      node.fail({},
                std::format("there are {} <StartP> but {} <EndP>.\nGive them in pairs.", starts.size(), ends.size()));
    }
    std::vector<Geometry> result;
    for (const auto& [start, end] : std::views::zip(starts, ends)) result.push_back(box(start, end));
    return result;
  }

  [[nodiscard]] Geometry spherical_shell() const {
    const double half = size("ShellWidth") / 2;
    const Sphere outer{point("Center"), (size("Radius") + half) * just_under};
    if (half > size("Radius")) return outer;
    return Composite{{outer}, {Sphere{outer.center, (size("Radius") - half) * just_over}}};
  }

  [[nodiscard]] Geometry cylindrical_shell() const {
    const double half = size("ShellWidth") / 2;
    const Cylinder outer{point("P1"), point("P2"), size("Radius") + half};
    if (half >= size("Radius")) return outer;
    return Composite{{outer}, {Cylinder{outer.from, outer.to, (size("Radius") - half) * just_under}}};
  }

  [[nodiscard]] Polygon polygon(double height) const {
    if (cylindrical) {
      node.fail("CoordSystem", "a polygon has no meaning in cylindrical coordinates.\nGive it in Cartesian ones.");
    }
    Polygon result{node.axis("NormDir"), node.number("Elevation", 0) * unit, height * unit, {}, unit};
    for (const Node& vertex : vertices())
      result.points.push_back(unit * Vec2{vertex.number("X1"), vertex.number("X2")});
    return result;
  }

  [[nodiscard]] Geometry revolution() const {
    const Polygon outline = polygon(0);
    const int axis = node.axis("RotAxisDir");
    if (axis == outline.normal) {
      node.fail("RotAxisDir",
                "a polygon that turns about its own normal sweeps no volume.\nChoose an axis in its plane.");
    }
    if (outline.at != 0) {
      warnings.push_back(
          {"elevation-ignored",
           node.origin("Elevation").prefix() + "a RotPoly takes no elevation, as in openEMS. Translate it instead."});
    }
    const Node angles = node.child("Angles");
    Revolution body{{}, angles.number("Start"), angles.number("Stop")};
    if (body.to_angle < body.from_angle)
      body.to_angle += 2 * pi * std::ceil((body.from_angle - body.to_angle) / (2 * pi));
    if (body.to_angle - body.from_angle > 2 * pi - 1e-5) body.to_angle += 2 * pi;  // A whole turn, but for rounding.
    const int radial = 3 - axis - outline.normal;
    for (const Vec2& corner : outline.points) {
      const Vec3 place = in_space(corner, outline.normal, 0);
      body.points.push_back({place[radial], place[axis]});
    }
    const auto units = Affine{}.matrix;
    return transformed(body, inverse({{units[radial], cross(units[axis], units[radial]), units[axis]}}));
  }

  [[nodiscard]] Wire wire(double radius) const {
    Wire result{{}, radius * just_under};
    for (const Node& vertex : vertices()) result.points.push_back(point(vertex));
    return result;
  }

  [[nodiscard]] Polyhedron polyhedron() const {
    Mesh mesh;
    for (const Node& vertex : vertices()) {
      const std::vector<double> parts = vertex.listed_numbers();
      if (parts.size() != 3) vertex.fail({}, "three numbers are needed here, for x, y and z.");
      mesh.vertices.push_back({parts[0], parts[1], parts[2]});
    }
    for (const Node& face : node.children("Face")) {
      std::vector<int> corners;
      for (const double number : face.listed_numbers()) {
        if (number < 0 || number >= std::ssize(mesh.vertices) || number != std::floor(number)) {
          face.fail({}, std::format("there is no vertex {}.\nUse 0 to {}.", number, mesh.vertices.size() - 1));
        }
        corners.push_back(static_cast<int>(number));
      }
      for (std::size_t i = 2; i < corners.size(); ++i)
        mesh.triangles.push_back({corners[0], corners[i - 1], corners[i]});
    }
    return {.surface = io::make_surface(std::move(mesh), unit, node.origin(), warnings)};
  }

  [[nodiscard]] Polyhedron imported() const {
    const Origin origin = node.origin("FileName");
    std::filesystem::path file = node.text("FileName");
    // openEMS looks in the working directory.
    if (std::error_code error; !is_regular_file(file, error)) file = io::find_surface_file(file, origin, warnings);
    return {.file = file.string(), .surface = io::read_surface(file, unit, origin, warnings)};
  }

  /// Where a function is 1. Its `r` is the distance from the z axis in system 1, and from the origin in system 2.
  [[nodiscard]] Region region() const {
    constexpr double far = 1e9;
    const Node text = node.child("Function");
    const auto function = node.calculator().compile(text.own_text(), {"x", "y", "z", "r", "a", "t"}, text.origin());
    const auto shift = node.find("CoordShift");
    return {{{-far, -far, -far}, {far, far, far}},
            [function, unit = unit, flat = cylindrical, centre = shift ? shift->point() : Vec3{}](const Vec3& point) {
              const auto [x, y, z] = Vec3{point[0] / unit, point[1] / unit, point[2] / unit} - centre;
              const double rho = std::hypot(x, y);
              const double r = flat ? rho : std::hypot(rho, z);
              return function(std::array{x, y, z, r, std::atan2(y, x), std::atan2(rho, z)}) == 1;
            }};
  }

  [[nodiscard]] std::vector<Geometry> bodies() const {
    const std::string_view tag = node.tag();
    if (tag == "Box") return {box(node.child("P1"), node.child("P2"))};
    if (tag == "MultiBox") return boxes();
    if (tag == "Point") return {box(node, node)};
    if (tag == "Sphere") return {Sphere{point("Center"), size("Radius") * just_under}};
    if (tag == "SphericalShell") return {spherical_shell()};
    if (tag == "Cylinder") return {Cylinder{point("P1"), point("P2"), size("Radius")}};
    if (tag == "CylindricalShell") return {cylindrical_shell()};
    if (tag == "Polygon") return {polygon(0)};
    if (tag == "LinPoly") return {polygon(node.number("Length"))};
    if (tag == "RotPoly") return {revolution()};
    if (tag == "Curve") return {wire(0)};
    if (tag == "Wire") return {wire(size("WireRadius"))};
    if (tag == "Polyhedron") return {polyhedron()};
    if (tag == "PolyhedronReader") return {imported()};
    if (tag == "UserDefined") return {region()};
    node.fail({}, "there is no such primitive.\nCheck its spelling; names are case-sensitive.");
  }
};

Affine read_step(const Node& node, double unit) {
  const std::vector<double> values = node.numbers("Argument");
  const auto is = [&](std::string_view tag, std::size_t count) {
    if (node.tag() == tag && values.size() != count) {
      node.fail("Argument", std::format("there are {} numbers, but {} takes {}.", values.size(), tag, count));
    }
    return node.tag() == tag;
  };
  const auto triple = [&](int first) { return Vec3{values[first], values[first + 1], values[first + 2]}; };
  if (is("Translate", 3)) return {.offset = {values[0] * unit, values[1] * unit, values[2] * unit}};
  if (node.tag() == "Scale" && values.size() == 3) return scaling(triple(0));  // As Octave writes it.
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

Affine read_transformation(const Node& primitive, double unit) {
  Affine map;
  const auto transformation = primitive.find("Transformation");
  if (!transformation) return map;
  for (const Node& step : transformation->children()) map = compose(map, read_step(step, unit));
  if (!std::isnormal(determinant(map))) {
    transformation->fail({}, "this flattens the primitive.\nUse no scale of 0, or draw the flat shape itself.");
  }
  return map;
}

}  // namespace

std::vector<Primitive> read_primitives(const Node& property, double metres_per_unit, std::vector<Warning>& warnings) {
  std::vector<Primitive> primitives;
  const auto list = property.find("Primitives");
  for (const Node& node : list ? list->children() : std::vector<Node>{}) {
    const auto priority = node.find_number("Priority");
    if (!priority) {
      warnings.push_back(
          {"primitive-dropped", std::format("{}this part of \"{}\" has no Priority, so it is left out, as in openEMS. "
                                            "Add Priority=\"0\" to keep it.",
                                            node.origin().prefix(), property.text("Name"))});
      continue;
    }
    const Affine map = read_transformation(node, metres_per_unit);
    const Reader reader{node, metres_per_unit, warnings};
    for (const Geometry& body : reader.bodies()) {
      primitives.push_back({node, transformed(body, map), std::trunc(*priority)});
    }
  }
  return primitives;
}

Box plain_bounds(const Primitive& primitive) {
  if (const auto transformation = primitive.node.find("Transformation");
      transformation && !transformation->children().empty()) {
    transformation->refuse({}, "a transformation of a probe or a lumped element", "Draw it in its place.");
  }
  if (std::holds_alternative<Revolution>(primitive.geometry)) {
    primitive.node.refuse("CoordSystem", "a probe or a lumped element in cylindrical coordinates",
                          "Give its box in Cartesian coordinates.");
  }
  return bounds(primitive.geometry);
}

}  // namespace fieldfare::openems
