#pragma once

#include <memory>
#include <string>

#include "fieldfare/base/error.hpp"
#include "fieldfare/io/gmsh/workshop.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare::io::gmsh {

/// The solids of a STEP file. Gmsh meshes them exactly; the triangles only serve for bounds and inside tests.
struct StepBody {
  std::string copy;   ///< The file's name in the workshop.
  double metres = 0;  ///< For each unit in which Gmsh reads it.
  std::shared_ptr<const Surface> surface;
};

/// How far the triangles may lie off a curved face, as a share of its radius.
inline constexpr double step_triangle_error = 3e-3;

/// `number` tells the files of one workshop apart. Throws InputError.
StepBody load_step(const Workshop& workshop, int number, const Polyhedron& import, const Origin& origin);

}  // namespace fieldfare::io::gmsh
