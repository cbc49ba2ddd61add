// Makes a Mesh of the nodes, elements and groups of an MSH file of either version.
#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fieldfare/io/gmsh/cursor.hpp"
#include "fieldfare/io/gmsh/element_types.hpp"
#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::io::gmsh {

/// Reads through the cursor, so that faults get their place.
class Collector {
 public:
  Collector(Cursor& cursor, const std::string& file, const mesh::LengthUnit& unit);

  /// Makes it if it is new. It does not move.
  mesh::Group& group(int dimension, int tag);

  void expect_nodes(Index count);
  void read_node_tag();
  /// Of the first node that has a tag and no position.
  void read_position();

  /// Of the elements that follow, which are `at_most` so many.
  const ElementType& set_type(int code, Index at_most);
  /// Reads an element's nodes, and adds it to these groups.
  void read_element(Index number, std::span<mesh::Group* const> groups);

  /// Makes one element of those with the same nodes, which is then in the groups of each.
  void merge_repeats(int dimension);

  /// `old_format` says that the file is of version 2.
  mesh::Mesh finish(bool old_format) &&;

 private:
  int read_node();
  void refuse_unless_tetrahedra() const;

  Cursor& cursor_;
  mesh::Mesh mesh_;
  std::map<std::pair<int, int>, mesh::Group> groups_;

  int tagged_ = 0;
  std::vector<int> node_of_tag_;                  ///< Negative where there is none.
  std::unordered_map<Index, int> node_of_large_;  ///< For tags beyond that table.

  const ElementType* type_ = nullptr;
  std::array<int, mesh::nodes_of_order(mesh::highest_order)> places_{};
  std::map<const ElementType*, Index> unusable_;
};

}  // namespace fieldfare::io::gmsh
