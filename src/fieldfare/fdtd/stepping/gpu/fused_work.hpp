// From the columns of a fused pass to the work of each block.
#pragma once

#include <vector>

#include "fieldfare/fdtd/stepping/gpu/fused_plan.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"

namespace fieldfare::fdtd {

struct FusedWork {
  std::vector<Tile> tiles;  ///< They start in this order.
  std::vector<Turn> turns;
  std::vector<Turn> silent_turns;  ///< For passes in which no drive has anything to add.
  int shared_bytes = 0;
  Index scratch_planes = 0;
};

/// Cuts the columns along z so that all multiprocessors finish together.
FusedWork share_out(const std::vector<Tile>& columns, const Layout& layout, const Packing& packing,
                    const FusedShape& shape, const GpuLimits& limits);

}  // namespace fieldfare::fdtd
