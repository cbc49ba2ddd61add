#pragma once

#include <optional>
#include <vector>

#include "fieldfare/device/cuda_runtime.hpp"
#include "fieldfare/fdtd/stepping/gpu/fused_tile.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"

namespace fieldfare::fdtd {

struct FusedPlan {
  std::vector<Tile> columns;
  int shared_bytes = 0;
  double efficiency = 0;  ///< The share of the threads whose results are kept.
};

/// The tiles of the x-y plane, each through all of z. Nothing if the absorbers' sums do not fit in shared memory.
std::optional<FusedPlan> plan_columns(const Layout& layout, const FusedShape& shape, const GpuLimits& limits);

/// Cuts the columns along z so that all multiprocessors finish together. The tiles start in this order.
std::vector<Tile> share_out(const std::vector<Tile>& columns, const Layout& layout, const Packing& packing,
                            const FusedShape& shape, const GpuLimits& limits);

}  // namespace fieldfare::fdtd
