// What Gmsh's volumes and surfaces are. It does not say which shapes they came from, so a rough mesh is made first, and
// points beside its faces are tested against the shapes.
#pragma once

#include <vector>

#include "fieldfare/io/gmsh/scene.hpp"
#include "fieldfare/kernels/integrate/lagrange.hpp"
#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::io::gmsh {

using FacetPoint = kernels::Barycentric<2>;

/// A triangle of order 2. Its normal points out of the first side of its patch.
struct Facet {
  Int3 corners{};               ///< Nodes of the rough mesh.
  std::array<Vec3, 6> nodes{};  ///< The corners, and the middles of edges 01, 02 and 12.

  [[nodiscard]] Vec3 point(const FacetPoint& at) const;
  /// Of unit length.
  [[nodiscard]] Vec3 normal(const FacetPoint& at) const;
  /// Between the corners.
  [[nodiscard]] double area() const;
  /// Of the edge that bends most; infinite if none does.
  [[nodiscard]] double radius() const;
};

inline constexpr std::array<mesh::Int2, 3> facet_edges{{{0, 1}, {0, 2}, {1, 2}}};

/// One of Gmsh's surfaces that lies on cells.
struct Patch {
  int tag = 0;
  std::vector<Facet> facets;
  Box bounds;
  double area = 0;
  mesh::Int2 volumes{};                ///< Gmsh's tags. The second is 0 on the boundary.
  std::array<const Body*, 2> sides{};  ///< The second is a hollow or null on the boundary.
  const Body* sheet = nullptr;         ///< That which lies in it.
  std::vector<const Body*> tools;      ///< Those that cut it.

  [[nodiscard]] bool is_boundary() const { return volumes[1] == 0; }
};

/// One of Gmsh's volumes.
struct Lump {
  int tag = 0;
  const Body* body = nullptr;
  double volume = 0;
};

/// A group of the final mesh.
struct NamedPart {
  int dimension = 2;
  std::string name;
  std::string material;
  std::vector<int> members;  ///< Places among the patches or the lumps.
  const Shape* shape = nullptr;
};

struct Survey {
  std::vector<Patch> patches;
  std::vector<Lump> lumps;
  std::vector<NamedPart> parts;  ///< As mesher.hpp lists them, the surfaces first.
};

/// Such as "plate.zmin". The sides go from xmin to zmax.
std::string side_name(const std::string& name, int side);

/// The rough mesh is of order 2, and has a group for each of Gmsh's surfaces and volumes, with its tag. Gives nothing
/// if the mesh does not fit the scene, as when it is too coarse for a thin part.
std::optional<Survey> survey_of(const Scene& scene, const mesh::Mesh& rough);

}  // namespace fieldfare::io::gmsh
