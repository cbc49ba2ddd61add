#pragma once

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/fdtd/stepping/cpu/lookahead.hpp"
#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"
#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd::cpu {

/// The fields of a pack lie together, as [component][lane], so that one pointer finds them all. Rows are parted by
/// this many vectors of zeros, which is enough for the y and z components of a neighbour on either side. A row of
/// zeros follows each plane, and a plane of zeros comes first.
inline constexpr int row_gap = 3;

/// All that the steps of a batch read and write.
template <class Real>
struct Operands {
  Tables<Real> tables;
  Batch<Real> batch;
  Real* state;
  const Real* profiles[3];  ///< [pack][profile][lane] along x, else [node][profile].
  bool cpml[3];             ///< Whether the axis has layers other than Mur walls, which leave E alone.
};

/// Rows of one plane that lie in the same layers of y and z, for one step.
struct Patch {
  Interval packs;
  Interval rows;
  int z;
  int step;
  Lookahead& lookahead;
};

template <class Real>
using RowKernel = void (*)(const Operands<Real>&, const Patch&);

/// The kernel for rows in those layers, which may have a Mur wall. Each instruction set has a file of its own.
template <InstructionSet kSet, class Real>
RowKernel<Real> row_kernel(bool in_y_layers, bool in_z_layers, bool mur);

}  // namespace fieldfare::fdtd::cpu
