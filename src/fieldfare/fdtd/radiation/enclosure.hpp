// The surface of a box of nodes as the Yee grid sees it: electric edges in its faces, and magnetic edges half a cell
// outside. Only these pairs couple the inside to the outside. Plane waves, far fields and fluxes all work on them.
#pragma once

#include <vector>

#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

struct Enclosure {
  NodeBox nodes;
  std::array<std::array<bool, 2>, 3> has_face{};  ///< [axis][lower, upper]

  [[nodiscard]] int line(WallSide face) const { return (face.side == 0 ? nodes.first : nodes.last)[face.axis]; }
  [[nodiscard]] std::vector<WallSide> faces() const;
};

/// The electric edges of one direction in one face, each paired with the magnetic edge across it.
struct EdgePairs {
  WallSide face;
  int electric_axis = 0;
  int magnetic_axis = 0;
  NodeBox nodes;    ///< Of the electric edges.
  double sign = 1;  ///< That with which E H flows outwards.

  [[nodiscard]] Index size() const {
    const auto along = [&](int axis) { return Index{nodes.last[axis] - nodes.first[axis] + 1}; };
    return along(electric_axis) * along(magnetic_axis);
  }
  /// The node of the magnetic edge that goes with an electric one.
  [[nodiscard]] Int3 outside(Int3 node) const {
    node[face.axis] += face.side - 1;
    return node;
  }
};

/// The real part of E conj(H), which is twice the mean power density of a pair.
inline double in_phase(Complex e, Complex h) { return e.real() * h.real() + e.imag() * h.imag(); }

/// Two for each face.
std::vector<EdgePairs> edge_pairs(const Enclosure& enclosure);

/// Has a face at each wall that absorbs, where the box has it but at least `margin` cells inside, and reaches all other
/// walls. Throws InputError about the item if that leaves nothing.
Enclosure enclose(const Model& model, const YeeGrid& grid, const std::optional<Box>& box, int margin,
                  const Origin& origin, const std::string& item);

/// Such as "zmin".
std::string wall_name(WallSide wall);

}  // namespace fieldfare::fdtd
