#include "fieldfare/fdtd/grid/parts.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/periodic.hpp"

namespace fieldfare::fdtd {
namespace {

/// The bounds of the earlier conductors that a dielectric cuts into.
std::optional<Box> metal_cut_by(const Box& box, const std::vector<Box>& conductors, double touching) {
  const bool flat = std::ranges::min(sides(box)) <= touching;
  std::optional<Box> metal;
  for (const Box& earlier : conductors) {
    bool cuts = overlap(earlier, box);
    for (int axis = 0; axis < 3 && cuts && !flat; ++axis)
      cuts = earlier.to[axis] > box.from[axis] + touching && earlier.from[axis] < box.to[axis] - touching;
    if (cuts) metal = hull(metal.value_or(earlier), earlier);
  }
  return metal;
}

}  // namespace

Vec3 separation(const Box& a, const Box& b) {
  Vec3 apart{};
  for (int axis = 0; axis < 3; ++axis)
    apart[axis] = std::max({a.from[axis] - b.to[axis], b.from[axis] - a.to[axis], 0.0});
  return apart;
}

double distance(const Box& a, const Box& b) {
  const auto [x, y, z] = separation(a, b);
  return std::sqrt(x * x + y * y + z * z);
}

double touching_distance(const Box& domain) { return 1e-7 * std::ranges::max(sides(domain)); }

std::vector<Part> gather_parts(const Model& model, const Box& domain,
                               const std::function<bool(const std::string&)>& is_metal) {
  const double touching = touching_distance(domain);
  std::vector<Part> parts;
  std::vector<Box> conductors;
  if (is_metal(model.domain.background)) conductors.push_back(domain);
  for (Solid& solid : place_in_cell(model, domain)) {
    if (distance(solid.bounds, domain) > touching) continue;
    const bool metal = is_metal(solid.shape->material);
    const std::optional<Box> cut = metal ? std::nullopt : metal_cut_by(solid.bounds, conductors, touching);
    parts.push_back({solid.shape, std::move(solid.geometry), solid.bounds, false, metal, cut});
    if (metal) conductors.push_back(solid.bounds);
    for (Geometry& hole : solid.holes) {
      const Box box = bounds(hole);
      parts.push_back(
          {solid.shape, std::move(hole), box, true, false, metal ? std::optional(solid.bounds) : std::nullopt});
    }
  }
  return parts;
}

void add_metal_faces(const std::vector<Part>& parts, std::size_t index, double touching, std::vector<Face>& faces) {
  const Part& part = parts[index];
  if (part.metal) add_faces(part.geometry, index, false, faces);
  if (!part.cut) return;
  // A hole has faces only where there is metal round it.
  const Box& metal = *part.cut;
  std::vector<Face> walls;
  add_faces(part.geometry, index, true, walls);
  for (Face& face : walls) {
    if (face.at() < metal.from[face.axis] + touching || face.at() > metal.to[face.axis] - touching) continue;
    for (int axis = 0; axis < 3; ++axis) {
      for (double* end : {&face.extent.from[axis], &face.extent.to[axis]})
        *end = std::clamp(*end, metal.from[axis], metal.to[axis]);
    }
    faces.push_back(face);
  }
}

}  // namespace fieldfare::fdtd
