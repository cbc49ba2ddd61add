// Settles the mixtures of a grid's edges, each passing its surplus inwards: see mixing.hpp.
#pragma once

#include "fieldfare/fdtd/discretise/bodies.hpp"
#include "fieldfare/fdtd/discretise/mixing.hpp"

namespace fieldfare::fdtd {

/// Edges along x that are alike. One that has a surplus stands alone.
struct MixedRun {
  Edge edge;
  int count = 1;
  Mixture mixture;
};

/// The runs of each plane are in order of row, component and node.
void settle_mixtures(const YeeGrid& grid, const std::vector<std::vector<MixedRun>>& planes, NodeMap<Substance>& map,
                     int threads);

}  // namespace fieldfare::fdtd
