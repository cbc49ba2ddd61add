// The GPU's schedule: cuts passes into tiles, and launches them.
#pragma once

#include <algorithm>
#include <bit>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/fft/tile_kernel.hpp"

namespace fieldfare::kernels::fft {

template <class Launcher>
struct GpuTiles {
  Launcher launch;
  int tile_bytes = 256 * tile_threads;
  /// Smaller arrays stay in L2 from one launch to the next.
  Index least_piped_bytes = 24 << 20;
  /// Larger planes leave L2 before the second pass comes to them.
  Index most_piped_plane_bytes = 9 << 20;
  Index slab_bytes = 1 << 20;
  Index lag_bytes = 8 << 20;
  Index ring_bytes = 8 << 20;

  template <class Real>
  [[nodiscard]] bool holds(const Factors& factors) const {
    return factors.steps() <= Tiling<Real>::most_steps &&
           shared_bytes<Real>(factors.extent(), 1) <= launch.limits.shared_bytes;
  }

  template <class Pass>
  void run(Stream& stream, const Pass& pass) const {
    const TiledPass<Pass> alone = tiled(pass, pass.planes);
    TileKernelOf<Pass> kernel{};
    if constexpr (std::is_same_v<Pass, typename TileKernelOf<Pass>::First>)
      kernel.first = alone;
    else
      kernel.second = alone;
    launch(stream, {.blocks = alone.tiling.tiles, .shared_bytes = shared_bytes(alone), .early = true}, kernel);
  }

  template <class First, class Second>
  void run(Stream& stream, First first, Second second) const {
    using Real = typename First::Real;
    constexpr bool forward = First::course == Course::forward;
    Lines<Real>&written = first.array(Phase::leave), &read = second.array(Phase::enter);
    Lines<Real>&rows = forward ? written : read, &columns = forward ? read : written;
    constexpr Index line_reals = 128 / sizeof(Real);
    const Index row = divide_up(2 * columns.count, line_reals) * line_reals, plane = row * rows.count;
    const Index plane_bytes = plane * Index{sizeof(Real)};
    if (plane_bytes * first.planes < least_piped_bytes || plane_bytes > most_piped_plane_bytes ||
        columns.count < line_reals) {
      run(stream, first);
      return run(stream, second);
    }
    const Index slab_planes = divide_up(slab_bytes, plane_bytes);
    const auto slabs_for = [&](Index bytes) {
      return static_cast<int>(
          std::max<Index>(1, (bytes + slab_planes * plane_bytes / 2) / (slab_planes * plane_bytes)));
    };
    Pipeline pipeline{.slabs = static_cast<int>(divide_up(first.planes, slab_planes)), .lag = slabs_for(lag_bytes)};
    pipeline.ring = ring_bytes ? pipeline.lag + slabs_for(ring_bytes) : 0;
    Buffer<int> counters(stream, pipeline.counter_space());
    Buffer<Real> ring(stream, pipeline.ring * slab_planes * plane, unset);
    pipeline.counters = counters.data();
    if (pipeline.ring > 0) {
      rows.data = columns.data = ring.data();
      rows.across = columns.along = row;
      rows.plane = columns.plane = plane;
    }
    first.array(Phase::enter).retention = Retention::evict_first;
    second.array(Phase::leave).retention = Retention::evict_first;
    const TileKernelOf<std::conditional_t<forward, First, Second>> kernel{tiled(first, slab_planes),
                                                                          tiled(second, slab_planes), pipeline};
    const int blocks = launch.limits.multiprocessors * kernel.blocks_per_multiprocessor;
    launch(stream,
           {.blocks = blocks, .shared_bytes = std::max(shared_bytes(kernel.first), shared_bytes(kernel.second))},
           kernel);
  }

 private:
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
    return tile_header_bytes + Index{pitch<Real>(extent, width)} * width * Index{sizeof(Point<Real>)};
  }

  template <class Pass>
  static int shared_bytes(const TiledPass<Pass>& tiled) {
    return static_cast<int>(shared_bytes<typename Pass::Real>(tiled.pass.plan->extent(), 1 << tiled.tiling.log_width));
  }

  /// The lines in a tile.
  template <class Pass>
  [[nodiscard]] int width(const Pass& pass) const {
    using Real = typename Pass::Real;
    constexpr int point_bytes = sizeof(Point<Real>);
    const int extent = pass.plan->extent(), length = std::max(pass.stages.length, extent * 7 / 8);
    int width = static_cast<int>(
        std::bit_floor<unsigned>(std::clamp(tile_bytes * 5 / 4 / (length * point_bytes), 1, tile_threads)));
    if (!pass.space.lines.are_rows()) width = std::max(width, 64 / point_bytes);
    while (width > 1 && shared_bytes<Real>(extent, width) > launch.limits.shared_bytes) width /= 2;
    return width;
  }

  template <class Pass>
  [[nodiscard]] TiledPass<Pass> tiled(const Pass& pass, Index slab_planes) const {
    const Index lines = pass.lines(), wide = width(pass);
    const Index plane_lines = lines < 4 * wide ? lines : divide_up(lines, wide) * wide;
    const auto& steps = pass.plan->steps();
    TiledPass<Pass> result{pass,
                           {.log_width = std::countr_zero<unsigned>(wide),
                            .pitch = pitch<typename Pass::Real>(pass.plan->extent(), wide),
                            .tiles = static_cast<int>(divide_up(slab_planes * plane_lines, wide)),
                            .step_count = static_cast<int>(steps.size()),
                            .slab_planes = slab_planes,
                            .plane_lines = plane_lines}};
    std::ranges::copy(steps, result.tiling.steps);
    return result;
  }
};

}  // namespace fieldfare::kernels::fft
