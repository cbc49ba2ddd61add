#pragma once

#include <optional>
#include <vector>

#include "fieldfare/device/cuda_runtime.hpp"
#include "fieldfare/fdtd/stepping/gpu/resident_brick.hpp"

namespace fieldfare::fdtd {

struct ResidentPlan {
  std::vector<Brick> bricks;
  int shared_bytes = 0;
  int letters = 0;
  int overflow_packs = 0;
};

/// Cuts the grid into at most one brick a multiprocessor. Nothing if no such bricks fit in shared memory.
std::optional<ResidentPlan> plan_bricks(const Scheme& scheme, const Layout& layout, const GpuLimits& limits);

}  // namespace fieldfare::fdtd
