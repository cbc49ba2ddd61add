#pragma once

#include <array>
#include <string_view>

#include "fieldfare/mesh/tetrahedron.hpp"

namespace fieldfare::io::gmsh {

struct ElementType {
  int code = 0;
  std::string_view plural;
  int dimension = 0;
  int order = 1;
  int nodes = 0;
  bool usable = false;
};

/// Null for a code that we do not know.
const ElementType* find_element_type(int code);

/// For each node of a tetrahedron in Gmsh's order, its place in ours.
std::array<int, mesh::nodes_of_order(mesh::highest_order)> tetrahedron_places(int order);

}  // namespace fieldfare::io::gmsh
