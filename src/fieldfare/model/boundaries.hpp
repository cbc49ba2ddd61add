// What holds and loads a body in the studies without waves, and the mesh that they are solved on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare {

/// One member of an `on`: a name, or else a box.
struct Place {
  std::string name;  ///< With a mesh file, a group's name or number. Else a shape's name, or such as "plate.zmin".
  std::optional<Box> box;  ///< Takes what lies wholly in it.
  Origin origin;
};

using Selection = std::vector<Place>;

enum class BoundaryKind {
  ground,
  terminal,
  pec,
  pmc,
  open,
  temperature,
  heat_flux,
  convection,
  fixed,
  pressure,
  traction
};

/// A face that none names is free: no electric flux or heat crosses it, and no force acts on it.
struct Boundary {
  std::string name;
  BoundaryKind kind = BoundaryKind::ground;
  Selection on;
  double value = 0;        ///< A temperature in K; a heat flux into the body in W/m2; or a pressure onto it in Pa.
  Vec3 traction{};         ///< Pa
  double coefficient = 0;  ///< Of convection, in W/(m2 K).
  double ambient = 0;      ///< Of convection, in K.
  std::array<bool, 3> axes{true, true, true};  ///< Along which it is fixed.
  Origin origin;

  [[nodiscard]] bool is_ground() const { return kind == BoundaryKind::ground || kind == BoundaryKind::pec; }
};

struct HeatSource {
  std::string name;
  Selection on;      ///< Volumes.
  double power = 0;  ///< In W for all of them, spread evenly.
  Origin origin;
};

/// Gives a volume group of a mesh file its material. Cells in no such group are of the domain's background.
struct MeshRegion {
  std::string group;  ///< Its name or number.
  std::string material;
  Origin origin;
};

struct MeshRequest {
  std::string file;                ///< Absolute; its numbers are in the model's unit. If empty, the shapes are meshed.
  std::optional<double> max_size;  ///< Of the elements.
  double refinement = 1;           ///< Divides every size that the mesher chooses or is given.
  Origin origin;
};

}  // namespace fieldfare
