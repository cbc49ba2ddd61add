// The vector code of cpu_tiles.hpp.
#pragma once

#include "fieldfare/kernels/fft/cpu_tiles.hpp"
#include "fieldfare/kernels/fft/vector_cursor.hpp"

namespace fieldfare::kernels::fft {

template <InstructionSet kSet, class Pass>
struct CpuTileKernel {
  using Real = typename Pass::Real;
  using V [[gnu::vector_size(vector_bytes(kSet))]] = Real;

  FF_HD static Point<V>* line(const Pass& pass, const CpuTile& tile, int vector) {
    return reinterpret_cast<Point<V>*>(tile.scratch) + Index{vector} * pass.plan->extent();
  }

  template <Phase kPhase>
  FF_HD static void run_phase(const Pass& pass, const CpuTile& tile, int vector, Share share) {
    const auto opened = pass.template open<kPhase, V>(tile.plane, tile.first_line + vector * lanes_of<V>);
    pass.template run<kPhase, PlainEnds>(opened, line(pass, tile, vector), share);
  }

  /// A few points of every line at a time, so that the array is walked in the order of its addresses.
  template <Phase kPhase>
  FF_HD static void run_end(const Pass& pass, const CpuTile& tile) {
    const int block = tile.vectors > 1 ? 8 : pass.stages.length;
    for (int first = 0; first < pass.stages.length; first += block) {
      for (int vector = 0; vector < tile.vectors; ++vector)
        run_phase<kPhase>(pass, tile, vector, {first, 1, first + block});
    }
  }

  FF_HD static void run(const Pass& shared, const CpuTile& tile) {
    const Pass pass = shared;  // No store can change a copy, so its members stay in registers.
    const std::vector<Step<Real>>& steps = pass.plan->steps();
    run_end<Phase::enter>(pass, tile);
    for (int vector = 0; vector < tile.vectors; ++vector) {
      auto* points = reinterpret_cast<std::byte*>(line(pass, tile, vector));
      walk_middle<Pass::course>(
          static_cast<int>(steps.size()),
          [&](int i, bool back) FF_INLINED { run_cpu_step<kSet>(steps[i], back, points); },
          [&](auto turn) FF_INLINED { run_phase<turn.value>(pass, tile, vector, {}); });
    }
    run_end<Phase::leave>(pass, tile);
  }
};

template <InstructionSet kSet, class Pass>
void transform_tile(const Pass& pass, const CpuTile& tile) {
  CpuLauncher<kSet>::template run<CpuTileKernel<kSet, Pass>>(pass, tile);
}

}  // namespace fieldfare::kernels::fft

/// Compiles a pass for one instruction set. Use within the namespace.
#define FF_CPU_PASS(set, ...) template void transform_tile<set>(const __VA_ARGS__&, const CpuTile&)
