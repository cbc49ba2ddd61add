// A model's shapes as the grid takes them: snapped, with their materials looked up.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fdtd/discretise/cuts.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// The constants of a material, or of the three electric and three magnetic edges of one node.
struct Substance {
  Vec3 permittivity{1, 1, 1};
  Vec3 conductivity{};
  Vec3 permeability{1, 1, 1};
  Vec3 magnetic_conductivity{};

  bool operator==(const Substance&) const = default;
};

struct Body {
  const Shape* shape = nullptr;  ///< Null for the background.
  Geometry geometry;
  Box bounds;
  bool metal = false;
  std::uint32_t substance = 0;
  const Material* material = nullptr;
  Box drawn;               ///< The bounds before snapping.
  bool thin_wire = false;  ///< Only its centre line is metal.

  [[nodiscard]] bool is_flat(int axis) const { return bounds.from[axis] == bounds.to[axis]; }
  [[nodiscard]] bool is_volume() const { return !is_flat(0) && !is_flat(1) && !is_flat(2); }
  [[nodiscard]] bool reaches(double z, double slack) const {
    return z >= bounds.from[2] - slack && z <= bounds.to[2] + slack;
  }
};

struct Scene {
  Pool<Substance> substances;
  std::vector<Body> bodies;  ///< The background, then the shapes. The later wins.
  Cuts cuts;                 ///< From `find_cuts`. Without them, curved metal is a staircase.
};

Scene make_scene(const Model& model, const YeeGrid& grid, std::vector<Warning>& warnings);

/// The geometry with those of its flat faces moved onto grid lines that the model's conventions allow.
Geometry snap(Geometry geometry, const YeeGrid& grid, const Conventions& conventions);

/// For a shape that is no conductor and changes no edge.
Warning lost_shape(const Model& model, const Body& body);

/// Whether some of its surface, or of a hole's, lies across no axis.
bool is_curved(const Geometry& geometry);

/// The smallest and the largest cell that a box meets.
Vec2 cell_range(const YeeGrid& grid, const Box& box);

/// `the port "feed" at (0, 0, 0) to (0, 0, 1) mm`, for messages.
std::string describe_item(const Model& model, std::string_view kind, const std::string& name, const Box& box);

/// The message for a described item that the grid does not hold.
std::string outside_grid(const Model& model, const YeeGrid& grid, const std::string& item);

}  // namespace fieldfare::fdtd
