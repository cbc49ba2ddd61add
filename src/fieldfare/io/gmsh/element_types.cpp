#include "fieldfare/io/gmsh/element_types.hpp"

#include <algorithm>

namespace fieldfare::io::gmsh {
namespace {

// Lines and triangles of any order are usable, since only their corners count.
constexpr ElementType element_types[] = {{4, "tetrahedra", 3, 1, 4, true},
                                         {11, "tetrahedra", 3, 2, 10, true},
                                         {29, "tetrahedra", 3, 3, 20, true},
                                         {2, "triangles", 2, 1, 3, true},
                                         {9, "triangles", 2, 2, 6, true},
                                         {20, "triangles", 2, 3, 9, true},
                                         {21, "triangles", 2, 3, 10, true},
                                         {22, "triangles", 2, 4, 12, true},
                                         {23, "triangles", 2, 4, 15, true},
                                         {24, "triangles", 2, 5, 15, true},
                                         {25, "triangles", 2, 5, 21, true},
                                         {42, "triangles", 2, 6, 28, true},
                                         {1, "lines", 1, 1, 2, true},
                                         {8, "lines", 1, 2, 3, true},
                                         {26, "lines", 1, 3, 4, true},
                                         {27, "lines", 1, 4, 5, true},
                                         {28, "lines", 1, 5, 6, true},
                                         {62, "lines", 1, 6, 7, true},
                                         {15, "points", 0, 1, 1, true},
                                         {30, "tetrahedra", 3, 4, 35},
                                         {31, "tetrahedra", 3, 5, 56},
                                         {71, "tetrahedra", 3, 6, 84},
                                         {137, "incomplete tetrahedra", 3, 3, 16},
                                         {32, "incomplete tetrahedra", 3, 4, 22},
                                         {33, "incomplete tetrahedra", 3, 5, 28},
                                         {3, "quadrangles", 2, 1, 4},
                                         {10, "quadrangles", 2, 2, 9},
                                         {16, "quadrangles", 2, 2, 8},
                                         {36, "quadrangles", 2, 3, 16},
                                         {39, "quadrangles", 2, 3, 12},
                                         {37, "quadrangles", 2, 4, 25},
                                         {5, "hexahedra", 3, 1, 8},
                                         {12, "hexahedra", 3, 2, 27},
                                         {17, "hexahedra", 3, 2, 20},
                                         {92, "hexahedra", 3, 3, 64},
                                         {99, "hexahedra", 3, 3, 32},
                                         {93, "hexahedra", 3, 4, 125},
                                         {6, "prisms", 3, 1, 6},
                                         {13, "prisms", 3, 2, 18},
                                         {18, "prisms", 3, 2, 15},
                                         {90, "prisms", 3, 3, 40},
                                         {111, "prisms", 3, 3, 24},
                                         {91, "prisms", 3, 4, 75},
                                         {7, "pyramids", 3, 1, 5},
                                         {14, "pyramids", 3, 2, 14},
                                         {19, "pyramids", 3, 2, 13},
                                         {118, "pyramids", 3, 3, 30},
                                         {125, "pyramids", 3, 3, 21},
                                         {119, "pyramids", 3, 4, 55}};

}  // namespace

const ElementType* find_element_type(int code) {
  const ElementType* found = std::ranges::find(element_types, code, &ElementType::code);
  return found == std::end(element_types) ? nullptr : found;
}

std::array<int, mesh::nodes_of_order(mesh::highest_order)> tetrahedron_places(int order) {
  constexpr mesh::Int2 edges[] = {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}};
  std::array<int, mesh::nodes_of_order(mesh::highest_order)> places{0, 1, 2, 3};
  int node = 4;
  for (const auto& [from, to] : edges) {
    for (int step = 1; step < order; ++step) {
      mesh::Int4 point{};
      point[from] = order - step;
      point[to] = step;
      places[node++] = mesh::node_at(order, point);
    }
  }
  // Gmsh's faces lie opposite corners 3, 2, 1 and 0.
  for (int last = mesh::nodes_of_order(order) - 1; node < mesh::nodes_of_order(order);) places[node++] = last--;
  return places;
}

}  // namespace fieldfare::io::gmsh
