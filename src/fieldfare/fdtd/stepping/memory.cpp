#include "fieldfare/fdtd/stepping/memory.hpp"

#include <format>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/units.hpp"
#include "fieldfare/fdtd/stepping/viewer.hpp"

namespace fieldfare::fdtd {

void require_bytes(const std::array<Index, 3>& shape, double needed, const Device& device, Index available) {
  if (needed <= static_cast<double>(available)) return;
  throw MemoryError(std::format(
      "The grid of {} x {} x {} lines needs {} of memory, but the {} has {} to give.\n"
      "Make the grid coarser (fewer lines, a larger grid.max_cell or grid.min_cell, a lower top frequency), shrink "
      "the domain, or cut it in half with a wall of symmetry{}.",
      shape[0], shape[1], shape[2], describe_bytes(needed), device.is_gpu() ? "GPU" : "machine",
      describe_bytes(static_cast<double>(available)), device.is_gpu() ? "; or try --device cpu" : ""));
}

Index require_room_for_views(const Scheme& scheme, const Device& device, Index available) {
  double needed = 0;
  for (const View& view : scheme.views) needed += view_bytes(view);
  if (needed <= static_cast<double>(available)) return static_cast<Index>(needed);
  throw MemoryError(std::format(
      "The monitors and dumps need {} of memory, but the {} has {} to give.\n"
      "Give them fewer frequencies or smaller boxes.",
      describe_bytes(needed), device.is_gpu() ? "GPU" : "machine", describe_bytes(static_cast<double>(available))));
}

}  // namespace fieldfare::fdtd
