// A bound on the highest frequency of a grid that is as local as the materials are.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

struct FastestCell {
  Int3 node{};          ///< Its lowest corner.
  double spectrum = 0;  ///< No mode of the grid has a larger (omega / c)^2.
};

/// Unless cells may `borrow` from their neighbours, the bound also holds for every part that is cut out of the grid.
/// The result does not depend on the threads.
FastestCell find_fastest_cell(const YeeGrid& grid, const NodeMap<Substance>& substances,
                              const NodeMap<MetalMask>& metal, bool borrow, int threads);

}  // namespace fieldfare::fdtd
