// The GPU's schedule: cuts passes into tiles, and launches them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/fft/tile_kernel.hpp"

namespace fieldfare::kernels::fft {

template <class Launcher>
struct GpuTiles {
  Launcher launch;
  /// What a block's threads can have in flight at once.
  int tile_bytes = 256 * tile_threads;
  /// Smaller arrays stay in L2 from one launch to the next.
  Index least_piped_bytes = Index{24} << 20;
  /// Larger planes leave L2 before the second pass comes to them.
  Index most_piped_plane_bytes = Index{9} << 20;
  Index slab_bytes = Index{1} << 20;
  /// The second pass trails by this many tiles for each resident block. Half the blocks are in the first pass.
  double lag = 0.7;
  /// The same for the room that the ring has beyond the lag.
  double slack = 0.35;

  template <class Real>
  [[nodiscard]] bool holds(const Factors& factors) const {
    return factors.steps() <= Tiling<Real>::most_steps &&
           shared_bytes<Real>(factors.extent(), 1) <= launch.limits.shared_bytes;
  }

  template <class Pass>
  void run(Stream& stream, const Pass& pass) const {
    const TiledPass<Pass> alone = tiled(pass, pass.planes, width(pass, tile_bytes));
    TileKernelOf<Pass> kernel{};
    if constexpr (std::is_same_v<Pass, typename TileKernelOf<Pass>::First>)
      kernel.first = alone;
    else
      kernel.second = alone;
    launch(stream, {.blocks = alone.tiling.tiles, .shared_bytes = shared_bytes(alone), .early = true}, kernel);
  }

  template <class First, class Second>
  void run(Stream& stream, const First& first, const Second& second) const {
    const bool piped =
        First::course == Course::forward ? is_worth_piping(first, second) : is_worth_piping(second, first);
    if (piped) return run_piped(stream, first, second);
    run(stream, first);
    run(stream, second);
  }

 private:
  template <class Rows, class Columns>
  [[nodiscard]] bool is_worth_piping(const Rows& rows, const Columns& columns) const {
    const Index plane_bytes = columns.lines() * columns.stages.length * Index{sizeof(Point<typename Rows::Real>)};
    return columns.lines() >= 16 && plane_bytes <= most_piped_plane_bytes &&
           plane_bytes * rows.planes >= least_piped_bytes;
  }

  template <class First, class Second>
  void run_piped(Stream& stream, First first, Second second) const {
    using Real = typename First::Real;
    constexpr bool forward = First::course == Course::forward;
    Lines<Real>& rows = forward ? first.array(Phase::leave) : second.array(Phase::enter);
    Lines<Real>& columns = forward ? second.array(Phase::enter) : first.array(Phase::leave);
    constexpr Index line_reals = 128 / sizeof(Real);
    const Index row = divide_up(2 * columns.count, line_reals) * line_reals, plane = row * rows.count;
    const Index slab_planes = divide_up(slab_bytes, plane * Index{sizeof(Real)});

    // Both passes get the shared memory of the hungrier.
    const int bytes = std::max(
        {tile_bytes, line_bytes(first) * width(first, tile_bytes), line_bytes(second) * width(second, tile_bytes)});
    TileKernelOf<std::conditional_t<forward, First, Second>> kernel{tiled(first, slab_planes, width(first, bytes)),
                                                                    tiled(second, slab_planes, width(second, bytes))};
    const int shared = std::max(shared_bytes(kernel.first), shared_bytes(kernel.second));
    const int blocks =
        launch.limits.multiprocessors * std::min(kernel.blocks_per_multiprocessor, launch.limits.shared_bytes / shared);

    Pipeline& pipeline = kernel.pipeline;
    const auto slabs_for = [&](double tiles) {
      return larger(1, static_cast<int>(std::lround(2 * tiles * blocks / kernel.round())));
    };
    pipeline = {.slabs = static_cast<int>(divide_up(first.planes, slab_planes)), .lag = slabs_for(lag)};
    pipeline.ring = pipeline.lag + slabs_for(slack);
    Buffer<int> counters(stream, pipeline.counter_space());
    Buffer<Real> ring(stream, pipeline.ring * slab_planes * plane, unset);
    pipeline.counters = counters.data();

    rows.data = columns.data = ring.data();
    rows.across = columns.along = row;
    rows.plane = columns.plane = plane;
    first.array(Phase::enter).retention = second.array(Phase::leave).retention = Retention::evict_first;
    kernel.first.pass = first, kernel.second.pass = second;
    launch(stream, {.blocks = blocks, .shared_bytes = shared}, kernel);
  }

  /// Shared memory serves 128 bytes at once. With this pitch, as many lines as fit in them lie in different banks, and
  /// leave room for the next items' points between them.
  template <class Real>
  static int pitch(int extent, int width) {
    constexpr int banks = 128 / sizeof(Point<Real>);
    const int offset = std::max(1, banks / width);
    return divide_up(extent - offset, 2 * offset) * 2 * offset + offset;
  }

  template <class Real>
  static Index shared_bytes(int extent, int width) {
    return Index{sizeof(Desk)} + Index{pitch<Real>(extent, width)} * width * Index{sizeof(Point<Real>)};
  }

  template <class Pass>
  static int shared_bytes(const TiledPass<Pass>& tiled) {
    return static_cast<int>(shared_bytes<typename Pass::Real>(tiled.pass.plan->extent(), 1 << tiled.tiling.log_width));
  }

  template <class Pass>
  static int line_bytes(const Pass& pass) {
    return pass.plan->extent() * int{sizeof(Point<typename Pass::Real>)};
  }

  /// The lines in a tile of about that size: a power of two, and if they are columns, enough for two whole sectors.
  template <class Pass>
  [[nodiscard]] int width(const Pass& pass, int bytes) const {
    using Real = typename Pass::Real;
    const int least = pass.space.lines.are_rows() ? 1 : 64 / int{sizeof(Point<Real>)};
    auto width =
        static_cast<int>(std::bit_floor<unsigned>(std::clamp(bytes * 4 / 3 / line_bytes(pass), least, tile_threads)));
    while (width > 1 && shared_bytes<Real>(pass.plan->extent(), width) > launch.limits.shared_bytes) width /= 2;
    return width;
  }

  template <class Pass>
  static TiledPass<Pass> tiled(const Pass& pass, Index slab_planes, int width) {
    // A tile runs on into the next plane only where it would otherwise be much too wide.
    const Index lines = pass.lines(),
                plane_lines = lines < 4 * Index{width} ? lines : divide_up<Index>(lines, width) * width;
    const auto& steps = pass.plan->steps();
    TiledPass<Pass> result{pass,
                           {.log_width = std::countr_zero<unsigned>(width),
                            .pitch = pitch<typename Pass::Real>(pass.plan->extent(), width),
                            .tiles = static_cast<int>(divide_up<Index>(slab_planes * plane_lines, width)),
                            .step_count = static_cast<int>(steps.size()),
                            .slab_planes = slab_planes,
                            .plane_lines = plane_lines}};
    std::ranges::copy(steps, result.tiling.steps);
    return result;
  }
};

}  // namespace fieldfare::kernels::fft
