// The flat faces of a model's conductors, each with the width behind it and the gap before it.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "fieldfare/model/geometry.hpp"

namespace fieldfare::fdtd {

/// A face of a body, or a side of a sheet, that is normal to an axis.
struct Face {
  Box extent;  ///< Flat along the axis.
  int axis = 0;
  int outwards = 1;  ///< The way out of the metal.
  std::size_t body = 0;
  bool hollow = false;   ///< It is the wall of a hole.
  bool tangent = false;  ///< It only touches a round body.

  double width = std::numeric_limits<double>::infinity();  ///< To the opposite face of the same body, or of a hole.
  double gap = std::numeric_limits<double>::infinity();    ///< To the nearest metal that looks back at it.
  Box across;                                              ///< The extent of that metal's face.
  bool across_is_bore = false;                             ///< That face touches a round hole.
  bool hidden = false;                                     ///< Other metal abuts all of it.

  [[nodiscard]] double at() const { return extent.from[axis]; }
};

/// Appends the faces of a body: for a sphere or cylinder those of its bounds, and for any other those that are normal
/// to an axis. A `hollow` body is cut out of metal, so its faces look inwards.
void add_faces(const Geometry& geometry, std::size_t body, bool hollow, std::vector<Face>& faces);

/// The one axis that a straight line runs along, if it is not slanted.
std::optional<int> axis_of(const Vec3& from, const Vec3& to);

/// Fills in the widths and gaps that are shorter than `reach`. Faces closer than `touching` abut.
void measure_faces(std::vector<Face>& faces, double reach, double touching);

}  // namespace fieldfare::fdtd
