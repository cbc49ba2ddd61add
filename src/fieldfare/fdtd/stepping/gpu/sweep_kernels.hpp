// Half a step in place on a GPU, in the two ways that Hou et al. compared: through the L1 cache, and through tiles
// in shared memory.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/fdtd/stepping/sweep.hpp"

namespace fieldfare::fdtd {

/// A thread a pack; it loads its neighbours, and the cache serves most of them.
template <bool kElectric, class Real>
struct CachedSweep {
  static constexpr ScheduleKind kind = ScheduleKind::cached;
  static constexpr int threads = 128;
  static constexpr int blocks_per_multiprocessor = 6;
  static constexpr int shared_bytes = 0;

  Sweep<kElectric, Real> sweep;

  FF_HD int blocks_in_plane() const {
    return divide_up(sweep.tables.layout.packs * sweep.tables.layout.nodes[1], threads);
  }
  [[nodiscard]] int blocks() const { return blocks_in_plane() * sweep.tables.layout.nodes[2]; }

  FF_DEVICE void operator()() const {
    const Layout& layout = sweep.tables.layout;
    const int place = block_index() % blocks_in_plane() * threads + thread_index();
    const int rank = block_index() / blocks_in_plane();
    // The two sweeps run in opposite directions, so that each starts in what the other left in L2.
    const int z = kElectric ? rank : layout.nodes[2] - 1 - rank;
    if (place < layout.packs * layout.nodes[1]) sweep.update(place % layout.packs, place / layout.packs, z);
  }
};

/// A block stages a square of packs in shared memory and marches along z, keeping the last plane in registers.
template <bool kElectric, class Real>
struct TiledSweep {
  using V = Pack<Real>;
  using Around = Stencil<kElectric, Real>;
  static constexpr ScheduleKind kind = ScheduleKind::tiled;
  static constexpr int side = 16;
  static constexpr int planes = 8;
  static constexpr int threads = side * side;
  static constexpr int blocks_per_multiprocessor = 2;
  static constexpr int shared_bytes = 3 * threads * pack_bytes;

  Sweep<kElectric, Real> sweep;

  FF_HD int tiles(int axis) const {
    const Layout& layout = sweep.tables.layout;
    return divide_up(axis == 0 ? layout.packs : layout.nodes[axis], axis == 2 ? planes : side);
  }
  [[nodiscard]] int blocks() const { return tiles(0) * tiles(1) * tiles(2); }

  FF_DEVICE void operator()() const {
    constexpr int toward = Around::toward;
    auto* staged = reinterpret_cast<V(*)[side][side]>(shared_memory());
    const int column = thread_index() % side, row = thread_index() / side;
    const int pack = block_index() % tiles(0) * side + column;
    const int y = block_index() / tiles(0) % tiles(1) * side + row;
    int z = block_index() / (tiles(0) * tiles(1)) * planes + (kElectric ? 0 : planes - 1);
    constexpr int rim = kElectric ? 0 : side - 1;

    Around around;
    FF_UNROLL for (int axis = 0; axis < 2; ++axis) around.here[axis] = sweep.other(axis, pack, y, z + toward);
    FF_ROLLED for (int plane = 0; plane < planes; ++plane, z -= toward) {
      FF_UNROLL for (int axis = 0; axis < 3; ++axis) {
        if (axis < 2) around.beside_z[axis] = around.here[axis];
        staged[axis][row][column] = around.here[axis] = sweep.other(axis, pack, y, z);
      }
      sync_block();
      FF_UNROLL for (int which = 0; which < 2; ++which) {
        const int of_x = next_axis(0, which + 1), of_y = next_axis(1, which + 1), lane = Around::touching_lane;
        around.beside_x[which] = column == rim ? sweep.template other<Real>(of_x, pack + toward, y, z, lane)
                                               : staged[of_x][row][column + toward][lane];
        around.beside_y[which] =
            row == rim ? sweep.other(of_y, pack, y + toward, z) : staged[of_y][row + toward][column];
      }
      sync_block();
      if (sweep.inside(pack, y, z)) sweep.update(pack, y, z, around);
    }
  }
};

}  // namespace fieldfare::fdtd
