#include "fieldfare/fdtd/stepping/memory.hpp"

#include <fmt/format.h>

#include "fieldfare/base/error.hpp"

namespace fieldfare::fdtd {

void require_bytes(const std::array<Index, 3>& shape, double needed, const Device& device, Index available) {
  if (needed <= static_cast<double>(available)) return;
  throw MemoryError(fmt::format(
      "The grid of {} x {} x {} lines needs {:.3g} GB of memory, but the {} has {:.3g} GB to give.\n"
      "Make the grid coarser (fewer lines, a larger grid.max_cell or grid.min_cell, a lower top frequency), shrink "
      "the domain, or cut it in half with a wall of symmetry{}.",
      shape[0], shape[1], shape[2], needed / 1e9, device.is_gpu() ? "GPU" : "machine",
      static_cast<double>(available) / 1e9, device.is_gpu() ? "; or try --device cpu" : ""));
}

}  // namespace fieldfare::fdtd
