// The GPU's kernel. A block takes a tile of lines through all stages in shared memory. One launch can run two passes,
// the second a few planes behind the first, so that what lies between them stays in L2.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/fft/pass.hpp"

namespace fieldfare::kernels::fft {

inline constexpr int log_tile_threads = 7;
inline constexpr int tile_threads = 1 << log_tile_threads;
/// Two tickets, used in turn, come before the tile in shared memory.
inline constexpr int tile_header_bytes = 16;

/// A thread's line of the tile, and its share of the work there.
struct Seat {
  int line;
  Share share;
};

/// How a pass is cut into tiles. A slab is a few planes, and its tiles are numbered through them.
template <class Real>
struct Tiling {
  static constexpr int most_steps = 16;

  int log_width;  ///< Of the lines in a tile.
  int pitch;      ///< From line to line in shared memory.
  int tiles;      ///< In a slab.
  int step_count;
  Index slab_planes;
  Index plane_lines;  ///< May be rounded up to whole tiles.
  Step<Real> steps[most_steps];

  /// Neighbouring threads sit along one line, or across the lines.
  [[nodiscard]] FF_DEVICE Seat seat(bool along) const {
    const int thread = thread_index(), log_crew = log_tile_threads - log_width, crew = 1 << log_crew;
    if (along) return {thread >> log_crew, {thread & (crew - 1), crew}};
    return {thread & ((1 << log_width) - 1), {thread >> log_width, crew}};
  }
};

/// A tile, and where its slab lies in the arrays that it reads and writes.
struct TileOrder {
  int tile;
  int slab;
  int read_slab, write_slab;
};

template <class Pass>
struct TiledPass {
  using Real = typename Pass::Real;
  Pass pass;
  Tiling<Real> tiling;

  /// Neighbouring threads touch neighbouring addresses of the array, so they lie along rows and across columns.
  template <Phase kPhase>
  FF_DEVICE void run(TileOrder order, Point<Real>* tile) const {
    const Seat seat = tiling.seat(pass.array(kPhase).are_rows());
    Index line = (Index{order.tile} << tiling.log_width) + seat.line, plane = 0;
    if (line >= tiling.plane_lines) plane = line / tiling.plane_lines, line -= plane * tiling.plane_lines;
    if (line >= pass.lines() || plane >= tiling.slab_planes || order.slab * tiling.slab_planes + plane >= pass.planes)
      return;
    plane += (kPhase == Phase::leave ? order.write_slab : order.read_slab) * tiling.slab_planes;
    pass.template run<kPhase, FusedEnds>(pass.template open<kPhase, Real>(plane, line), tile + seat.line * tiling.pitch,
                                         seat.share);
  }
};

/// How far the two passes of a launch have come. Blocks draw tickets for tiles in an order in which a tile needs only
/// earlier ones, so they cannot wait for one another in a circle, however few of them are resident.
struct Pipeline {
  int* counters = nullptr;  ///< All zero. Without them, only one pass has tiles, a block for each.
  int slabs = 1;
  int lag = 0;   ///< The slabs by which the second pass trails.
  int ring = 0;  ///< The slabs of the array between the passes, which are used in turn. Zero if it has them all.

  static constexpr int spacing = 32;  ///< Each counter has its own cache line.
  [[nodiscard]] FF_HD int counter_space() const { return (1 + 2 * slabs) * spacing; }
  [[nodiscard]] FF_HD int& tickets() const { return counters[0]; }
  [[nodiscard]] FF_HD int& tiles_written(int slab) const { return counters[(1 + 2 * slab) * spacing]; }
  [[nodiscard]] FF_HD int& tiles_read(int slab) const { return counters[(2 + 2 * slab) * spacing]; }
};

template <class Rows, class Columns = Rows>
struct TileKernel {
  using First = std::conditional_t<Rows::course == Course::backward, Columns, Rows>;
  using Second = std::conditional_t<Rows::course == Course::backward, Rows, Columns>;
  using Real = typename First::Real;
  static constexpr int threads = tile_threads;
  static constexpr int blocks_per_multiprocessor = 512 / threads;

  TiledPass<First> first;
  TiledPass<Second> second;
  Pipeline pipeline;

  FF_DEVICE void operator()() const {
    const bool piped = pipeline.counters != nullptr, draws = piped && thread_index() == 0;
    const int round = first.tiling.tiles + second.tiling.tiles, end = (pipeline.slabs + pipeline.lag) * round;
    int* drawn = reinterpret_cast<int*>(shared_memory());
    admit_next_kernel();
    await_earlier_kernel();
    int ticket = block_index();
    if (piped) {
      if (draws) drawn[1] = take_from(pipeline.tickets(), 1);
      sync_block();
      ticket = drawn[1];
    }
    for (int turn = 0; ticket < end; turn ^= 1) {
      const int next = draws ? take_from(pipeline.tickets(), 1) : 0;  // It arrives during the work.
      const bool trails = ticket % round >= first.tiling.tiles;
      const int slab = ticket / round - (trails ? pipeline.lag : 0);
      const bool exists = slab >= 0 && slab < pipeline.slabs;
      if (exists) run_tile(trails, slab, ticket % round - (trails ? first.tiling.tiles : 0));
      if (!piped) return;
      if (draws) drawn[turn] = next;
      sync_block();
      if (exists && !trails && thread_index() == warp_size) count_finished(pipeline.tiles_written(slab));
      ticket = drawn[turn];
    }
  }

 private:
  FF_DEVICE static Point<Real>* tile() { return reinterpret_cast<Point<Real>*>(shared_memory() + tile_header_bytes); }

  FF_DEVICE static void await_count(const int& counter, int count) {
    if (thread_index() % warp_size == 0) {
      while (poll(&counter) < count) {
      }
    }
    sync_warp();
  }

  template <Phase kPhase>
  FF_DEVICE void run_phase(bool trails, TileOrder order) const {
    if constexpr (std::is_same_v<First, Second>)
      (trails ? second : first).template run<kPhase>(order, tile());
    else if (trails)
      second.template run<kPhase>(order, tile());
    else
      first.template run<kPhase>(order, tile());
  }

  FF_DEVICE void run_tile(bool trails, int slab, int index) const {
    const int ring = pipeline.ring, between = ring > 0 ? slab % ring : slab;
    const TileOrder order{index, slab, trails ? between : slab, trails ? slab : between};
    if (trails && pipeline.counters != nullptr) await_count(pipeline.tiles_written(slab), first.tiling.tiles);
    run_phase<Phase::enter>(trails, order);
    if (!trails && ring > 0 && slab >= ring && thread_index() < warp_size) {
      await_count(pipeline.tiles_read(slab - ring), second.tiling.tiles);
    }
    sync_block();
    if (trails && ring > 0 && thread_index() == warp_size) take_from(pipeline.tiles_read(slab), 1);

    const Tiling<Real>& tiling = trails ? second.tiling : first.tiling;
    const Seat seat = tiling.seat(false);
    walk_middle<First::course>(
        tiling.step_count,
        [&](int i, bool back) FF_DEVICE_INLINED {
          run_step<FusedEnds::Middle>(tiling.steps[i], back, tile() + seat.line * tiling.pitch, seat.share);
          sync_block();
        },
        [&](auto turn) FF_DEVICE_INLINED {
          first.template run<turn.value>(order, tile());
          sync_block();
        });
    run_phase<Phase::leave>(trails, order);
  }
};

template <class Pass>
using TileKernelOf = TileKernel<typename Partners<Pass>::Rows, typename Partners<Pass>::Columns>;

}  // namespace fieldfare::kernels::fft
