// The GPU's kernel. A block takes a tile of lines through all stages in shared memory. One launch can run two passes,
// the second a few planes behind the first, so that what lies between them stays in L2.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/fft/pass.hpp"

namespace fieldfare::kernels::fft {

inline constexpr int log_tile_threads = 7;
inline constexpr int tile_threads = 1 << log_tile_threads;

/// A tile for a block to transform. A slab is a few planes, and its tiles are numbered through them.
struct alignas(16) Task {
  int tile;
  int slab;
  int ring_slab;  ///< Where that slab lies between the passes.
  bool exists;    ///< The first rounds have no second pass, and the last no first.
  bool trails;    ///< It is of the second pass.
  bool waits;     ///< It is not yet known to be free to start.
  bool ends;      ///< There are no more.
};

/// What comes before the tile in shared memory.
struct Desk {
  Task tasks[2];  ///< Used in turn.
  Letter count;   ///< Of the counter that the next one waits for.
};

/// A thread's line of the tile, and its share of the work there.
struct Seat {
  int line;
  Share share;
};

/// How a pass is cut into tiles.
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
    // Or the compiler would work out every seat ahead of the loop over tasks, and run out of registers.
    const int thread = static_cast<int>(held_in_register(static_cast<unsigned>(thread_index())));
    const int log_crew = log_tile_threads - log_width, crew = 1 << log_crew;
    if (along) return {thread >> log_crew, {thread & (crew - 1), crew}};
    return {thread & ((1 << log_width) - 1), {thread >> log_width, crew}};
  }
};

template <class Pass>
struct TiledPass {
  using Real = typename Pass::Real;
  Pass pass;
  Tiling<Real> tiling;

  /// Neighbouring threads touch neighbouring addresses of the array, so they lie along rows and across columns.
  template <Phase kPhase>
  FF_DEVICE void run(const Task task, Point<Real>* tile) const {
    const Seat seat = tiling.seat(pass.array(kPhase).are_rows());
    Index line = (Index{task.tile} << tiling.log_width) + seat.line, plane = 0;
    if (line >= tiling.plane_lines) plane = line / tiling.plane_lines, line -= plane * tiling.plane_lines;
    if (line >= pass.lines() || plane >= tiling.slab_planes || task.slab * tiling.slab_planes + plane >= pass.planes)
      return;
    plane += (task.trails == (kPhase == Phase::enter) ? task.ring_slab : task.slab) * tiling.slab_planes;
    pass.template run<kPhase, FusedEnds>(pass.template open<kPhase, Real>(plane, line), tile + seat.line * tiling.pitch,
                                         seat.share);
  }
};

/// How far the two passes of a launch have come. Blocks draw tickets for tiles in an order in which a tile needs only
/// earlier ones, so they cannot wait for one another in a circle, however few of them are resident.
struct Pipeline {
  int* counters = nullptr;  ///< All zero. Without them, only one pass has tiles, a block for each.
  int slabs = 0;
  int lag = 0;   ///< The slabs by which the second pass trails.
  int ring = 0;  ///< The slabs of the array between the passes, which are used in turn.

  static constexpr int spacing = 32;  ///< Each counter has its own cache line.
  [[nodiscard]] FF_HD int counter_space() const { return (1 + 2 * slabs) * spacing; }
  [[nodiscard]] FF_HD int& tickets() const { return counters[0]; }
  [[nodiscard]] FF_HD int& tiles_written(int slab) const { return counters[(1 + 2 * slab) * Index{spacing}]; }
  [[nodiscard]] FF_HD int& tiles_read(int slab) const { return counters[(2 + 2 * slab) * Index{spacing}]; }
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

  /// A round of tickets has a slab of each pass.
  [[nodiscard]] FF_HD int round() const { return first.tiling.tiles + second.tiling.tiles; }

  /// While the block works on one task, thread 0 draws the next and looks whether it can start, so that no one waits
  /// for L2's answers. All this stays in shared memory, since the stages need every register.
  FF_DEVICE void operator()() const {
    const bool draws = piped() && thread_index() == 0;
    Desk& desk = *reinterpret_cast<Desk*>(shared_memory());
    admit_next_kernel();
    await_earlier_kernel();
    if (thread_index() == 0) desk.tasks[0] = task_of(piped() ? draw_ticket(pipeline.tickets()) : block_index());
    sync_block();
    for (int turn = 0; !desk.tasks[turn].ends; turn ^= 1) {
      const Task& task = desk.tasks[turn];
      Task& next = desk.tasks[turn ^ 1];
      if (task.exists) enter(task);
      const int ticket = draws ? draw_ticket(pipeline.tickets()) : 0;
      if (task.exists) run_middle(task);
      if (draws) next = task_of(ticket);
      if (draws && next.waits) copy_async(&desk.count, reinterpret_cast<const Letter*>(&awaited(next)), true);
      if (task.exists) run_phase<Phase::leave>(task);
      if (!piped()) return;
      if (draws && next.waits) {
        await_copies();
        next.waits = static_cast<int>(desk.count.words[0]) < awaited_count(next);
      }
      const int finished = task.exists && !task.trails ? task.slab : -1;
      sync_block();
      if (finished >= 0 && thread_index() == warp_size) count_finished(pipeline.tiles_written(finished));
    }
  }

 private:
  FF_DEVICE static Point<Real>* tile() { return reinterpret_cast<Point<Real>*>(shared_memory() + sizeof(Desk)); }

  [[nodiscard]] FF_DEVICE bool piped() const {
    return Rows::course != Course::there_and_back && pipeline.counters != nullptr;
  }

  [[nodiscard]] FF_DEVICE Task task_of(int ticket) const {
    if (!piped()) return {.tile = ticket, .exists = true, .trails = first.tiling.tiles == 0};
    const int place = ticket % round(), rounds = ticket / round();
    const bool trails = place >= first.tiling.tiles;
    const int slab = rounds - (trails ? pipeline.lag : 0);
    const bool exists = slab >= 0 && slab < pipeline.slabs;
    return {.tile = trails ? place - first.tiling.tiles : place,
            .slab = slab,
            .ring_slab = slab % pipeline.ring,
            .exists = exists,
            .trails = trails,
            .waits = exists && (trails || slab >= pipeline.ring),
            .ends = rounds >= pipeline.slabs + pipeline.lag};
  }

  /// The second pass waits until its slab is written, and the first until its place in the ring has been read.
  [[nodiscard]] FF_DEVICE const int& awaited(const Task& task) const {
    return task.trails ? pipeline.tiles_written(task.slab) : pipeline.tiles_read(task.slab - pipeline.ring);
  }
  [[nodiscard]] FF_DEVICE int awaited_count(const Task& task) const {
    return task.trails ? first.tiling.tiles : second.tiling.tiles;
  }

  template <Phase kPhase>
  FF_DEVICE void run_phase(const Task& task) const {
    if constexpr (std::is_same_v<First, Second>)
      (task.trails ? second : first).template run<kPhase>(task, tile());
    else if (task.trails)
      second.template run<kPhase>(task, tile());
    else
      first.template run<kPhase>(task, tile());
  }

  FF_DEVICE void enter(const Task& task) const {
    if (piped() && task.waits) {
      while (thread_index() == 0 && poll(&awaited(task)) < awaited_count(task)) {
      }
      sync_block();
    }
    run_phase<Phase::enter>(task);
    sync_block();
    if (task.trails && piped() && thread_index() == warp_size) take_from(pipeline.tiles_read(task.slab), 1);
  }

  FF_DEVICE void run_middle(const Task& task) const {
    const Tiling<Real>& tiling = task.trails ? second.tiling : first.tiling;
    const Seat seat = tiling.seat(false);
    walk_middle<First::course>(
        tiling.step_count,
        [&](int i, bool back) FF_DEVICE_INLINED {
          run_step<FusedEnds::Middle>(tiling.steps[i], back, tile() + seat.line * tiling.pitch, seat.share);
          sync_block();
        },
        [&](auto turn) FF_DEVICE_INLINED {
          run_phase<turn.value>(task);
          sync_block();
        });
  }
};

template <class Pass>
using TileKernelOf = TileKernel<typename Partners<Pass>::Rows, typename Partners<Pass>::Columns>;

}  // namespace fieldfare::kernels::fft
