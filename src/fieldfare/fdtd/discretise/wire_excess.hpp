// By how much a true wire differs from the bare chain of edges that stands for it.
#pragma once

#include "fieldfare/fdtd/discretise/wires.hpp"

namespace fieldfare::fdtd {

/// The potential of a unit charge on an endless grid of such cells, so many nodes away. Far off it is 1 / (4 pi r).
double lattice_potential(const Int3& steps, const Vec3& cells);

/// What the true wire has more than the chain, in units of eps0 and mu0.
struct Excess {
  std::vector<double> charges;      ///< On each station, with a unit charge on each length of wire.
  std::vector<double> potentials;   ///< Of each station, from those charges.
  std::vector<double> inductances;  ///< Of each edge.
};

/// An end that is `attached` goes on into other metal or through a wall.
Excess find_excess(const YeeGrid& grid, Chain chain, std::array<bool, 2> attached);

}  // namespace fieldfare::fdtd
