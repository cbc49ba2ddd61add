#include "fieldfare/geometry/facets.hpp"

#include <algorithm>
#include <map>

#include "fieldfare/geometry/affine.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"
#include "fieldfare/geometry/path.hpp"
#include "fieldfare/geometry/surface.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare {
namespace {

using namespace vectors;

constexpr std::size_t most_facets = 256;

struct FacetFinder {
  Affine map;
  int sign = 1;  ///< -1 in a hole.
  std::vector<Facet>& facets;

  /// Takes the face of `extent` that looks along `normal`, if the map leaves it across an axis.
  void add(Box extent, const Vec3& normal) const {
    const Affine back = inverse(map);
    const Vec3 way = normal[0] * back.matrix[0] + normal[1] * back.matrix[1] + normal[2] * back.matrix[2];
    for (int axis = 0; axis < 3; ++axis) {
      if (length(in_plane(way, axis)) >= 1e-12 * std::abs(way[axis])) continue;
      extent.from[axis] = extent.to[axis] = (way[axis] > 0 ? extent.to : extent.from)[axis];
      facets.push_back({extent, axis, way[axis] > 0 ? sign : -sign});
    }
  }

  void add_ends(const Geometry& body, const Vec3& normal) const {
    for (const double side : {-1.0, 1.0}) add(bounds(body, map), side * normal);
  }

  /// Finds which way the facet looks from a point on it, in the body's own frame. Hidden facets are left out.
  void add_probed(const Geometry& body, const Box& extent, const Vec3& point, const Vec3& step) const {
    const bool ahead = holds(body, point + step, 0);
    if (ahead != holds(body, point - step, 0)) add(extent, (ahead ? -1 : 1) * step);
  }

  void operator()(const Box& box) const {
    for (const Vec3& normal : Affine{}.matrix) add_ends(box, normal);
  }
  void operator()(const Cylinder& cylinder) const { add_ends(cylinder, cylinder.to - cylinder.from); }
  void operator()(const Polygon& polygon) const { add_ends(polygon, Affine{}.matrix[polygon.normal]); }
  void operator()(const Path& path) const { (*this)(outline(path)); }
  void operator()(const Sphere&) const {}
  void operator()(const Wire&) const {}
  void operator()(const Region&) const {}

  void operator()(const Revolution& body) const {
    const double angle = (body.from_angle + body.to_angle) / 2;
    for (std::size_t i = 0; i < body.points.size(); ++i) {
      const Vec2& from = body.points[i];
      const Vec2& to = body.points[(i + 1) % body.points.size()];
      if (from[1] != to[1] || from[0] == to[0]) continue;
      const double radius = (from[0] + to[0]) / 2;
      add_probed(body, bounds(Revolution{{from, to}, body.from_angle, body.to_angle}, map),
                 {radius * std::cos(angle), radius * std::sin(angle), from[1]},
                 {0, 0, 1e-9 * std::abs(to[0] - from[0])});
    }
  }

  void operator()(const Polyhedron& polyhedron) const {
    struct Patch {
      Box extent;
      double area = 0;
      Vec3 point{};
      Vec3 normal{};  ///< Of its largest triangle, on which `point` lies. As long as twice its area.
    };
    const Mesh& mesh = polyhedron.surface->mesh();
    std::vector<Patch> patches;
    for (int axis = 0; axis < 3; ++axis) {
      const auto level = [&](int vertex) { return dot(map.matrix[axis], mesh.vertices[vertex]); };
      std::vector<Int3> flat;
      std::ranges::copy_if(mesh.triangles, std::back_inserter(flat), [&](const Int3& corners) {
        return level(corners[0]) == level(corners[1]) && level(corners[0]) == level(corners[2]);
      });
      Partition joined(flat.empty() ? 0 : mesh.vertices.size());
      for (const auto& [a, b, c] : flat) {
        joined.join(a, b);
        joined.join(a, c);
      }
      std::map<int, Patch> by_root;
      for (const Int3& corners : flat) {
        const auto at = [&](int i) { return mesh.vertices[corners[i]]; };
        const Box extent = bounds(Wire{{at(0), at(1), at(2)}}, map);
        Patch& patch = by_root.try_emplace(joined.root(corners[0]), Patch{extent}).first->second;
        const Vec3 normal = cross(at(1) - at(0), at(2) - at(0));
        patch.extent = hull(patch.extent, extent);
        patch.area += length(normal) / 2;
        if (length(normal) <= length(patch.normal)) continue;
        patch.point = 1.0 / 3 * (at(0) + at(1) + at(2));
        patch.normal = normal;
      }
      for (const auto& [root, patch] : by_root) patches.push_back(patch);
    }
    std::ranges::stable_sort(patches, std::greater{}, &Patch::area);
    const Box own = bounds(polyhedron);
    const double size = length(own.to - own.from);
    for (const Patch& patch : std::span(patches).first(std::min(patches.size(), most_facets))) {
      if (patch.area == 0) break;
      add_probed(polyhedron, patch.extent, patch.point, 1e-9 * size * normalised(patch.normal));
    }
  }

  void operator()(const Composite& composite) const {
    const Affine whole = compose(composite.map, map);
    for (const Geometry& part : composite.parts) std::visit(FacetFinder{whole, sign, facets}, part);
    for (const Geometry& hole : composite.holes) std::visit(FacetFinder{whole, -sign, facets}, hole);
  }
};

}  // namespace

std::vector<Facet> flat_facets(const Geometry& geometry) {
  std::vector<Facet> facets;
  std::visit(FacetFinder{{}, 1, facets}, geometry);
  return facets;
}

}  // namespace fieldfare
