// A model's solids and their holes as one flat list, with the faces at which metal ends.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fieldfare/fdtd/grid/faces.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

struct Part {
  const Shape* shape = nullptr;
  Geometry geometry;
  Box box;
  bool is_hole = false;    ///< It is subtracted from the shape.
  bool metal = false;      ///< Never a hole.
  std::optional<Box> cut;  ///< The bounds of the metal that it takes away.

  [[nodiscard]] bool shapes_metal() const { return metal || cut; }
};

inline Vec3 sides(const Box& box) {
  return {box.to[0] - box.from[0], box.to[1] - box.from[1], box.to[2] - box.from[2]};
}
/// Along each axis; 0 where the boxes overlap.
Vec3 separation(const Box& a, const Box& b);
double distance(const Box& a, const Box& b);
/// Distances below this are rounding errors.
double touching_distance(const Box& domain);

/// Those that reach into the domain. `is_metal` takes the name of a material.
std::vector<Part> gather_parts(const Model& model, const Box& domain,
                               const std::function<bool(const std::string&)>& is_metal);

/// Appends the faces of the metal that the part is, or that it cuts.
void add_metal_faces(const std::vector<Part>& parts, std::size_t index, double touching, std::vector<Face>& faces);

}  // namespace fieldfare::fdtd
