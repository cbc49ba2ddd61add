// All that a solve needs to know of its grid.
#pragma once

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/poisson/axes.hpp"
#include "fieldfare/kernels/poisson/elimination.hpp"
#include "fieldfare/kernels/poisson/mode_passes.hpp"

namespace fieldfare::kernels::poisson {

struct Layout {
  explicit Layout(const PoissonGrid& grid);

  [[nodiscard]] Index mode_count() const { return row * cells[order[1]] * cells[order[2]]; }

  Extents cells;
  Int3 order;  ///< The axes of the rows, the columns and the last pass.
  bool singular;
  bool eliminates;  ///< The last pass does, where a transform would be wrong or slow.
  Index row;        ///< The modes of a row: its cells, rounded up to whole pairs.
  Extents cell_strides, mode_strides;
  double unit;   ///< Of length, so that eigenvalues are near one in any units.
  double scale;  ///< Of the solution: it has the sign, the unit and the gains of the transforms.
};

/// On the device. Arrays of three are in the layout's order.
template <class Real>
struct Tables {
  Tables(Stream& stream, const PoissonGrid& grid, const Layout& layout);

  Folding<Real> foldings[3];
  Buffer<Point<Real>> rotations[3];
  Buffer<Real> lateral;   ///< For each mode of a plane, the sum of its two eigenvalues.
  Buffer<double> shares;  ///< Of each cell in the length of the last axis.

  Buffer<Point<Real>> last_eigenvalues;  ///< For a division.
  Buffer<Rung<Real>> rungs;              ///< For an elimination, with `wrap`.
  Real wrap = 0;
};

}  // namespace fieldfare::kernels::poisson
