// A model's shapes as the mesher needs them: placed, with the domain around them, and with what each is to the study.
#pragma once

#include <map>
#include <vector>

#include "fieldfare/io/gmsh/step_file.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::io::gmsh {

enum class Role {
  filled,  ///< With cells.
  hollow,  ///< Without: a conductor in electrostatics, and vacuum in the other studies.
  sheet,
  tool,  ///< It is only subtracted, but its name still selects the faces that it leaves.
};

/// One copy of a shape.
struct Body {
  const Shape* shape = nullptr;
  Role role = Role::filled;
  Geometry geometry;  ///< With its holes.
  Box bounds;
};

/// Whether a placed geometry is a sheet.
bool is_sheet(const Geometry& geometry);

struct Scene {
  /// Throws InputError for shapes that cannot be meshed.
  Scene(const Model& model, const Workshop& workshop);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  /// The last filled or hollow body that holds the point, or null.
  [[nodiscard]] const Body* owner(const Vec3& point) const;
  [[nodiscard]] bool is_background(const Body& body) const { return body.shape == &background; }
  [[nodiscard]] bool is_electrostatic() const { return model.study.kind == StudyKind::electrostatics; }

  const Model& model;
  std::vector<Shape> shapes;  ///< The model's, each with a name, and each import with its triangles.
  Shape background;
  std::map<const Surface*, StepBody> step_bodies;
  std::vector<Body> bodies;   ///< In the order in which they win, the background first.
  std::optional<Box> domain;  ///< Absent if there is no background.
  Box bounds;
  std::vector<Box> imprints;  ///< Rectangles, lines and points.
  /// Gmsh's units in a metre. Its tolerances are absolute, so it always gets a model of about the same size.
  double scale = 1;
  double slack = 0;  ///< Places that are closer are the same.
};

}  // namespace fieldfare::io::gmsh
