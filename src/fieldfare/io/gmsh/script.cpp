#include "fieldfare/io/gmsh/script.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <ranges>

#include "fieldfare/base/text.hpp"
#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/path.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/geometry/vectors.hpp"
#include "fieldfare/io/gmsh/outlines.hpp"

namespace fieldfare::io::gmsh {
namespace {

using namespace vectors;

/// A variable of the script that lists entities.
struct EntityList {
  std::string name;  ///< With its brackets.
  std::string_view kind;

  [[nodiscard]] std::string selected() const { return std::format("{}{{{}}};", kind, name); }
};

class ScriptWriter {
 public:
  explicit ScriptWriter(const Scene& scene) : scene_(scene) {}

  std::string write() && {
    line("SetFactory(\"OpenCASCADE\");\nGeometry.ToleranceBoolean = {};", scene_.slack * scene_.scale);
    const std::array all{new_list("Point"), new_list("Curve"), new_list("Surface"), new_list("Volume")};
    const auto keep = [&](const EntityList& list) {
      append(*std::ranges::find(all, list.kind, &EntityList::kind), list);
    };
    for (const Body& body : scene_.bodies) {
      const bool is_kept = body.role == Role::filled || body.role == Role::sheet;
      if (is_kept && overlap(grown(body.bounds, scene_.slack), scene_.bounds)) keep(add_remains(body));
    }
    for (const Box& box : scene_.imprints) keep(add(box, {}));
    line("If(#{} == 0)\n  Error(\"nothing is left of the volumes\");\nEndIf", all[3].name);
    line("If(#{} + #{} + #{} + #{} > 1)", all[0].name, all[1].name, all[2].name, all[3].name);
    line("  BooleanFragments{{ {} Delete; }}{{}}\nEndIf",
         joined(all | std::views::reverse | std::views::transform(&EntityList::selected), " "));
    return std::move(text_);
  }

 private:
  template <class... Arguments>
  void line(std::format_string<Arguments...> form, Arguments&&... arguments) {
    std::format_to(std::back_inserter(text_), form, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  [[nodiscard]] std::string scaled(const Vec3& point) const { return joined(scene_.scale * point, ", "); }

  EntityList new_list(std::string_view kind) {
    EntityList list{std::format("list{}()", ++lists_), kind};
    line("{} = {{}};", list.name);
    return list;
  }

  void append(const EntityList& list, const EntityList& more) { line("{} += {};", list.name, more.name); }

  /// Uses up the tools.
  void combine(std::string_view operation, const EntityList& list, const EntityList& tools) {
    line("If(#{0} > 0 && #{1} > 0)\n  {0} = Boolean{2}{{ {3} Delete; }}{{ {4} Delete; }};", list.name, tools.name,
         operation, list.selected(), tools.selected());
    line("ElseIf(#{} > 0)\n  Recursive Delete{{ {} }}\nEndIf", tools.name, tools.selected());
  }

  /// What the later hollows and the domain leave of it.
  EntityList add_remains(const Body& body) {
    EntityList list = add(body.geometry, {});
    if (!encloses(grown(scene_.bounds, scene_.slack), body.bounds))
      combine("Intersection", list, add(scene_.bounds, {}));
    if (body.role == Role::sheet) return list;
    const EntityList hollows = new_list("Volume");
    for (const Body& later : std::span(&body + 1, std::to_address(scene_.bodies.end()))) {
      if (later.role == Role::hollow && overlap(later.bounds, body.bounds)) append(hollows, add(later.geometry, {}));
    }
    combine("Difference", list, hollows);
    return list;
  }

  EntityList add(const Geometry& geometry, const Affine& map) {
    return std::visit([&](const auto& body) { return add(body, map); }, geometry);
  }

  /// The scene has refused these.
  EntityList add(const Revolution& /*body*/, const Affine& /*map*/) { return new_list("Volume"); }
  EntityList add(const Region& /*body*/, const Affine& /*map*/) { return new_list("Volume"); }

  EntityList add(const Composite& composite, const Affine& outer_map) {
    const Affine map = compose(composite.map, outer_map);
    const bool flat = !composite.parts.empty() && is_sheet(composite.parts[0]);
    EntityList list = new_list(flat ? "Surface" : "Volume");
    for (const Geometry& part : composite.parts) append(list, add(part, map));
    const EntityList solid_holes = new_list("Volume"), flat_holes = new_list("Surface");
    for (const Geometry& hole : composite.holes) {
      if (flat || !is_sheet(hole)) append(is_sheet(hole) ? flat_holes : solid_holes, add(hole, map));
    }
    combine("Difference", list, solid_holes);
    combine("Difference", list, flat_holes);
    return list;
  }

  EntityList add(const Box& box, const Affine& map) {
    const Vec3 size = box.to - box.from;
    const auto flat_axes = std::ranges::count(size, 0.0);
    if (flat_axes > 1) {
      EntityList list = new_list(flat_axes == 2 ? "Curve" : "Point");
      line("p = newp;\nPoint(p) = {{{}}};", scaled(box.from));
      if (flat_axes == 2) line("Point(p + 1) = {{{}}};\nl = newl;\nLine(l) = {{p, p + 1}};", scaled(box.to));
      line("{} += {};", list.name, flat_axes == 2 ? "l" : "p");
      return list;
    }
    const int normal = static_cast<int>(std::ranges::min_element(size) - size.begin());
    const Vec2 low = in_plane(box.from, normal), high = in_plane(box.to, normal);
    return add(Polygon{normal, box.from[normal], size[normal], {low, {high[0], low[1]}, high, {low[0], high[1]}}}, map);
  }

  EntityList add(const Path& path, const Affine& map) { return add(outline(path), map); }

  EntityList add(const Polygon& polygon, const Affine& map) {
    EntityList list = new_list(polygon.height == 0 ? "Surface" : "Volume");
    const Vec3 rise = image(Affine{map.matrix}, in_space({0, 0}, polygon.normal, polygon.height));
    for (const std::vector<Loop>& area : plain_areas(polygon.points)) {
      line("loops() = {{}};");
      for (const Loop& loop : area) {
        const std::size_t count = loop.size();
        line("p = newp;\nl = newl;");
        for (std::size_t i = 0; i < count; ++i)
          line("Point(p + {}) = {{{}}};", i, scaled(image(map, in_space(loop[i], polygon.normal, polygon.at))));
        for (std::size_t i = 0; i < count; ++i) line("Line(l + {0}) = {{p + {0}, p + {1}}};", i, (i + 1) % count);
        line("w = newll;\nCurve Loop(w) = {{l:l + {}}};\nloops() += w;", count - 1);
      }
      line("s = news;\nPlane Surface(s) = {{loops()}};");
      if (polygon.height != 0) line("made() = Extrude {{{}}} {{ Surface{{s}}; }};", scaled(rise));
      line("{} += {};", list.name, polygon.height == 0 ? "s" : "made(1)");
    }
    return list;
  }

  void add_ball(const EntityList& list, const Vec3& centre, double radius) {
    line("v = newv;\nSphere(v) = {{{}, {}}};\n{} += v;", scaled(centre), radius * scene_.scale, list.name);
  }

  void add_rod(const EntityList& list, const Vec3& from, const Vec3& to, double radius) {
    line("v = newv;\nCylinder(v) = {{{}, {}, {}}};\n{} += v;", scaled(from), scaled(to - from), radius * scene_.scale,
         list.name);
  }

  EntityList add(const Sphere& sphere, const Affine& map) {
    EntityList list = new_list("Volume");
    add_ball(list, sphere.center, sphere.radius);
    return distorted(list, map);
  }

  EntityList add(const Cylinder& cylinder, const Affine& map) {
    EntityList list = new_list("Volume");
    add_rod(list, cylinder.from, cylinder.to, cylinder.radius);
    return distorted(list, map);
  }

  EntityList add(const Wire& wire, const Affine& map) {
    const EntityList rods = new_list("Volume"), balls = new_list("Volume");
    for (auto point = wire.points.begin(); point != wire.points.end(); ++point) {
      if (std::find(wire.points.begin(), point, *point) == point) add_ball(balls, *point, wire.radius);
      if (point != wire.points.begin() && point[-1] != *point) add_rod(rods, point[-1], *point, wire.radius);
    }
    combine("Union", balls, rods);
    return distorted(balls, map);
  }

  /// Any map. It turns every face into a spline, which is exact but slower to work with.
  EntityList distorted(const EntityList& list, const Affine& map) {
    if (is_identity(map)) return list;
    const auto row = [&](int axis) {
      return std::format("{}, {}", joined(map.matrix[axis], ", "), map.offset[axis] * scene_.scale);
    };
    line("Affine {{{}, {}, {}}} {{ {} }}", row(0), row(1), row(2), list.selected());
    return list;
  }

  /// The map must be a rotation and a translation.
  void move(const EntityList& list, const Affine& map) {
    // It is undone by turns about z, y and x.
    Affine rest{map.matrix};
    Vec3 angles{};
    for (const int axis : {2, 1, 0}) {
      const int column = axis == 0 ? 1 : 0, other = 3 - axis - column;
      angles[axis] = (axis == 1 ? -1 : 1) * std::atan2(rest.matrix[other][column], rest.matrix[column][column]);
      rest = compose(rest, rotation(Affine{}.matrix[axis], -angles[axis]));
    }
    for (int axis = 0; axis < 3; ++axis)
      line("Rotate {{{{{}}}, {{0, 0, 0}}, {}}} {{ {} }}", joined(Affine{}.matrix[axis], ", "), angles[axis],
           list.selected());
    line("Translate {{{}}} {{ {} }}", scaled(map.offset), list.selected());
  }

  EntityList add_step(const StepBody& body, const Affine& map) {
    const double stretch = std::cbrt(determinant(map));
    const bool keeps_shape = stretch > 0 && std::ranges::all_of(map.matrix, [&](const Vec3& row) {
                               return std::abs(length(row) / stretch - 1) < 1e-12;
                             });
    EntityList list = new_list("Volume");
    line("Geometry.OCCScaling = {};", body.metres * scene_.scale * (keeps_shape ? stretch : 1));
    line("{} = ShapeFromFile(\"{}\");\nGeometry.OCCScaling = 1;", list.name, body.copy);
    if (!keeps_shape) return distorted(list, map);
    if (!is_identity(map)) move(list, map);
    return list;
  }

  EntityList add(const Polyhedron& polyhedron, const Affine& map) {
    const Surface& surface = *polyhedron.surface;
    if (polyhedron.is_step) return add_step(scene_.step_bodies.at(&surface), map);
    std::vector<std::vector<Int3>> triangles(surface.shell_count());
    for (const auto& [triangle, shell] : std::views::zip(surface.mesh().triangles, surface.shell_of()))
      triangles[shell].push_back(triangle);
    EntityList list = new_list("Volume");
    for (const int shell : surface.shells_widest_first()) {
      const EntityList part = add_shell(surface.mesh().vertices, triangles[shell], map);
      surface.is_hollow(shell) ? combine("Difference", list, part) : append(list, part);
    }
    return list;
  }

  EntityList add_shell(const std::vector<Vec3>& vertices, const std::vector<Int3>& triangles, const Affine& map) {
    std::map<int, std::size_t> points;
    std::map<std::pair<int, int>, std::size_t> lines;
    const auto point = [&](int vertex) {
      const auto [entry, is_new] = points.try_emplace(vertex, points.size());
      if (is_new) line("Point(p + {}) = {{{}}};", entry->second, scaled(image(map, vertices[vertex])));
      return entry->second;
    };
    const auto side = [&](int from, int to) {
      const auto [entry, is_new] = lines.try_emplace(std::minmax(from, to), lines.size());
      if (is_new) {
        const std::array ends{point(entry->first.first), point(entry->first.second)};
        line("Line(l + {}) = {{p + {}, p + {}}};", entry->second, ends[0], ends[1]);
      }
      return std::format("l + {}", entry->second);
    };
    line("p = newp;\nl = newl;\nw = newll;");
    for (std::size_t i = 0; const auto& [a, b, c] : triangles) {
      const std::array sides{side(a, b), side(b, c), side(c, a)};
      line("Curve Loop(w + {}) = {{{}}};", i++, joined(sides, ", "));
    }
    const std::size_t last = triangles.size() - 1;
    line("s = news;\nFor i In {{0:{}}}\n  Plane Surface(s + i) = {{w + i}};\nEndFor", last);
    EntityList list = new_list("Volume");
    line("h = newsl;\nSurface Loop(h) = {{s:s + {}}};\nv = newv;\nVolume(v) = {{h}};\n{} += v;", last, list.name);
    return list;
  }

  const Scene& scene_;
  std::string text_;
  int lists_ = 0;
};

}  // namespace

std::string geometry_script(const Scene& scene) { return ScriptWriter(scene).write(); }

}  // namespace fieldfare::io::gmsh
