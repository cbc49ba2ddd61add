// A model as dielectrics and conductors, with each conductor wired to a terminal or to ground.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd::statics {

struct Body {
  static constexpr int unwired = -1;

  std::string name;
  Origin origin;
  Geometry geometry;
  Box bounds;
  bool is_metal = false;
  Vec3 permittivity{1, 1, 1};  ///< Relative.
  int region = 0;              ///< Of a dielectric.
  int conductor = unwired;     ///< Of metal: the number of its terminal, or `Scene::ground()`.
  /// Of metal that ends inside the domain: the least extent that cells must resolve. A plate's thickness is not one.
  std::optional<double> width;
};

struct Scene {
  Box domain;
  Box contents;                                    ///< Of the shapes, within the domain.
  std::array<std::array<WallKind, 2>, 3> walls{};  ///< A wall that is a terminal counts as pec.
  bool padding_is_free = false;                    ///< Open walls may move outwards.
  std::vector<Body> bodies;                        ///< A later one wins. The first is the background.
  std::vector<std::string> terminals;
  std::vector<std::string> regions;
  double rounding = 0;  ///< Distances below this are rounding errors.

  [[nodiscard]] int ground() const { return static_cast<int>(terminals.size()); }
};

/// Throws InputError for a boundary that a grid cannot take, a short circuit, or a floating conductor.
Scene make_scene(const Model& model);

}  // namespace fieldfare::fdtd::statics
