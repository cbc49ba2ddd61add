#pragma once

#include <optional>

#include "fieldfare/kernels/fft/cpu_tiles.hpp"
#include "fieldfare/kernels/fft/gpu_tiles.hpp"
#include "fieldfare/kernels/fft/long_lines.hpp"

namespace fieldfare::kernels::fft {

/// Plans and runs passes: in a GPU's tiles if it has a launcher, else in a CPU's, and in scratch memory if their lines
/// are too long for either.
template <class Launcher>
struct Schedule {
  std::optional<GpuTiles<Launcher>> gpu;
  CpuTiles cpu;
  Index long_batch_bytes = Index{64} << 20;

  template <class Real>
  [[nodiscard]] LinePlan<Real> plan(Stream& stream, Index points, Mirror mirror) const {
    const int length = static_cast<int>(points);
    const Factors plain = factorise(length, mirror, Repertoire::of<PlainEnds>());
    if (!gpu) return {stream, plain, cpu.holds(plain)};
    const Factors fused = factorise(length, mirror, Repertoire::of<FusedEnds>());
    const bool tiled = gpu->template holds<Real>(fused);
    return {stream, tiled ? fused : plain, tiled};
  }

  template <class Pass>
  void run(Stream& stream, const Pass& pass) const {
    if (pass.plan->tiled())
      run_tiled(stream, pass);
    else
      run_long_lines(stream, pass, long_batch_bytes);
  }

  /// Two passes over the same planes, one along rows and one along columns. The second reads what the first writes,
  /// which may never reach that array.
  template <class First, class Second>
  void run(Stream& stream, const First& first, const Second& second) const {
    if (first.plan->tiled() && second.plan->tiled()) return run_tiled(stream, first, second);
    run(stream, first);
    run(stream, second);
  }

 private:
  template <class... Passes>
  void run_tiled(Stream& stream, const Passes&... passes) const {
    if constexpr (built_with_cuda || !std::is_same_v<Launcher, GpuLauncher>) {
      if (gpu) return gpu->run(stream, passes...);
    }
    cpu.run(stream, passes...);
  }
};

inline Schedule<GpuLauncher> schedule_for(const Device& device) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) return {.gpu = GpuTiles<GpuLauncher>{{cuda::limits(device.ordinal())}}};
  }
  return {};
}

}  // namespace fieldfare::kernels::fft
