// A mesh of tetrahedra as a file or a mesher gives it: plain values on the host, in metres.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/mesh/tetrahedron.hpp"

namespace fieldfare::mesh {

/// Elements of one dimension. Each is there once, however many groups it is in.
struct Elements {
  int width = 1;               ///< Nodes of each.
  std::vector<int> nodes;      ///< Of one element after another.
  std::vector<Index> numbers;  ///< As in the file, for messages. If empty, they count from 1.

  [[nodiscard]] int size() const { return static_cast<int>(nodes.size() / width); }
  [[nodiscard]] const int* operator[](Index element) const { return nodes.data() + element * width; }
  [[nodiscard]] Index number(int element) const { return numbers.empty() ? element + 1 : numbers[element]; }
};

/// Groups may overlap, and may be empty.
struct Group {
  int dimension = 3;
  int tag = 0;                ///< Unique within a dimension.
  std::string name;           ///< May be empty.
  std::vector<int> elements;  ///< Of that dimension, rising.
  std::string material;       ///< Only in a mesh made from shapes: see io/gmsh/mesher.hpp.

  /// `surface group "inlet"`, or `volume group 3`.
  [[nodiscard]] std::string describe() const;
};

/// Of the numbers that the user wrote and reads.
struct LengthUnit {
  std::string name = "m";
  double metres = 1;

  /// "(1, 0.5, 0) mm"
  [[nodiscard]] std::string describe(const Vec3& point) const;
  /// "0.5 mm"
  [[nodiscard]] std::string describe(double length) const;
};

struct Mesh {
  std::vector<Vec3> nodes;  ///< Some may be in no cell.
  /// With 4, 10 or 20 nodes each, in the order of tetrahedron.hpp. They may be right- or left-handed.
  Elements cells{.width = 4};
  // Corners only: their shape is that of the cells that they lie on.
  Elements triangles{.width = 3};
  Elements lines{.width = 2};
  Elements points{.width = 1};
  std::vector<Group> groups;  ///< By dimension, and then by tag.

  // For messages.
  std::string file;  ///< Empty if the mesh was made from shapes.
  LengthUnit unit;
  std::string why_groups_lack;  ///< A sentence with the likely cause and the remedy, if groups are absent or empty.
  std::vector<Warning> warnings;

  /// Of the geometry.
  [[nodiscard]] int order() const { return cells.width == 4 ? 1 : cells.width == 10 ? 2 : 3; }
  [[nodiscard]] const Elements& elements(int dimension) const;
  [[nodiscard]] Elements& elements(int dimension);
};

/// The places in `mesh.groups` of the groups that have this name or, if none has, this number as their tag. Only the
/// first of `dimensions` that has any is taken, so `{2, 1, 0}` prefers a surface. Throws InputError, which gives the
/// cause or the nearest name, if there is no such group or it has no elements.
std::vector<int> find_groups(const Mesh& mesh, std::string_view name, const std::vector<int>& dimensions,
                             const Origin& origin);

}  // namespace fieldfare::mesh
