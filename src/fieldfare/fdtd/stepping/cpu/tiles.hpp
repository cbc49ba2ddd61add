// Cuts space and time into tiles, and runs them on a team of threads in an order that respects the stencil.
//
// One step of a pack (H, then E, in place) needs the same step of its lower neighbours and the step before of its
// upper ones. In coordinates that slide down by one place a step it needs nothing above it, so boxes in those
// coordinates can be taken through many steps, one box after another.
#pragma once

#include <algorithm>
#include <functional>

#include "fieldfare/base/types.hpp"

namespace fieldfare::fdtd::cpu {

/// Places are packs along x, and nodes along y and z.
struct Tiling {
  Int3 size{};    ///< Places of a tile.
  int depth = 0;  ///< The most steps in a pass over the grid.
  int threads = 1;
};

struct Interval {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return std::max(0, end - begin); }
  [[nodiscard]] bool empty() const { return begin >= end; }
  [[nodiscard]] Interval within(const Interval& other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  [[nodiscard]] Interval lowered(int by) const { return {begin - by, end - by}; }
};

struct Tile {
  std::array<Interval, 3> places;  ///< In its first step. They may reach outside the grid.
  Interval steps;
};

/// Along each axis: enough to cover the grid however far the tiles have slid.
inline Int3 tile_counts(const Int3& places, const Int3& size, int depth) {
  const auto along = [&](int axis) { return divide_up(places[axis] + depth - 1, size[axis]); };
  return {along(0), along(1), along(2)};
}

/// Calls `advance`, with denormals flushed, for tiles that together take every place through every step.
/// `team` is the size of the caller's other parallel regions: OpenMP ends the threads that a region leaves out.
void for_each_tile(const Int3& places, int steps, const Tiling& tiling, int team,
                   const std::function<void(const Tile&)>& advance);

}  // namespace fieldfare::fdtd::cpu
