#pragma once

#include <optional>
#include <vector>

#include "fieldfare/device/cuda_runtime.hpp"
#include "fieldfare/fdtd/stepping/gpu/fused_tile.hpp"

namespace fieldfare::fdtd {

struct FusedPlan {
  std::vector<Tile> columns;
  double efficiency = 0;  ///< The share of the threads whose results are kept.
};

inline Stretch with_halo(int own_first, int own_end, int halo, int count) {
  return {larger(0, own_first - halo), own_first, own_end, smaller(count, own_end + halo)};
}

int shared_bytes_of(const Tile& tile, const Layout& layout, const FusedShape& shape);

/// The tiles of the x-y plane, each through all of z. Nothing if the absorbers' sums do not fit in shared memory.
std::optional<FusedPlan> plan_columns(const Layout& layout, const FusedShape& shape, const GpuLimits& limits);

}  // namespace fieldfare::fdtd
