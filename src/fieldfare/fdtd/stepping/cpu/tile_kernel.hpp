#pragma once

#include "fieldfare/fdtd/stepping/cpu/instruction_set.hpp"
#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"
#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd::cpu {

/// All that the steps of a batch read and write. Fields lie as [z][y][pack][component][lane], after a row of zeros
/// that stands in for every neighbour outside the grid.
template <class Real>
struct Operands {
  Tables<Real> tables;
  Batch<Real> batch;
  Real* state;
  const Real* profiles[3];  ///< [pack][profile][lane] along x, else [node][profile]: one pointer finds them all.
  bool cpml[3];             ///< Whether the axis has layers other than Mur walls, which leave E alone.
};

/// Takes a tile through its steps. Each instruction set is compiled in a file of its own.
template <InstructionSet kSet, class Real>
void advance_tile(const Operands<Real>& operands, const Tile& tile);

}  // namespace fieldfare::fdtd::cpu
