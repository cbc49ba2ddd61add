// How large the cells are to be. docs/meshes.md gives the rules.
#pragma once

#include <map>
#include <vector>

#include "fieldfare/io/gmsh/survey.hpp"

namespace fieldfare::io::gmsh {

/// Near a seed, cells have this size as far as `reach`. Beyond it they grow.
struct SeedKind {
  double size = 0;
  double reach = 0;

  auto operator<=>(const SeedKind&) const = default;
};

/// Before `mesh.refinement` divides them.
struct Sizes {
  static constexpr double growth = 0.4;  ///< Of the size with distance.

  double largest = 0;
  std::map<SeedKind, std::vector<Vec3>> seeds;
};

/// Throws InputError if the model asks for more cells than could be made.
Sizes choose_sizes(const Scene& scene, const Survey& survey);

}  // namespace fieldfare::io::gmsh
