// Which material each cell has, and which regions it is reported under.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/mesh/mesh.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::fem {

/// Cells that lie in the same volume groups. Groups may overlap; zones do not.
struct Zone {
  std::string name;  ///< Of its smallest group, for messages.
  int tag = 0;       ///< Of that group; 0 if it is in none.
  const Material* material = nullptr;
  bool is_void = false;  ///< Vacuum, in a study of solid bodies.
  bool is_held = false;  ///< A boundary gives all of it one potential, temperature or support.
  int medium = 0;        ///< Fluxes may jump between zones that differ in this.
};

/// What results are listed by: a volume group, all the shapes of one name, or the background.
struct NamedRegion {
  std::string name;
  std::vector<int> zones;
};

struct Zoning {
  std::vector<Zone> zones;
  std::vector<NamedRegion> regions;  ///< Void zones are in none.
  std::vector<int> cell_zones;       ///< For each of `Mesh::cells`.
  std::vector<Warning> warnings;
};

/// Throws InputError for a cell with two materials or none, and for a material that lacks what the study needs.
Zoning assign_materials(const Model& model, const mesh::Mesh& mesh);

/// The mesh without its void cells, and without what lay only on them. They leave `zoning.cell_zones` too.
mesh::Mesh without_voids(const mesh::Mesh& mesh, Zoning& zoning);

/// The dimensions of the groups that a boundary may lie on, the most likely first.
std::vector<int> dimensions_for(BoundaryKind kind);

}  // namespace fieldfare::fem
