// The CPU's schedule: a thread takes a tile of lines through all stages, with one line in each lane of a vector.
#pragma once

#include <algorithm>
#include <cstddef>

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/kernels/fft/pass.hpp"

namespace fieldfare::kernels::fft {

struct CpuTile {
  Index plane;
  Index first_line;
  int vectors;  ///< Of lines.
  std::byte* scratch;
};

/// In cpu_kernels.hpp, which each instruction set compiles in a file of its own.
template <InstructionSet kSet, class Pass>
void transform_tile(const Pass& pass, const CpuTile& tile);
template <InstructionSet kSet, class Real>
void run_cpu_step(const Step<Real>& step, bool back, std::byte* line);

class CpuTiles {
 public:
  InstructionSet set = supported_instruction_sets().back();
  int longest = 1 << 17;

  [[nodiscard]] bool holds(const Factors& factors) const { return factors.extent() <= longest; }

  template <class Pass>
  void run(Stream& stream, const Pass& pass) const {
    const Index tiles = tiles_in_plane(pass);
    in_parallel(stream, pass.planes * tiles, tile_bytes(pass),
                [&](Index i, std::byte* scratch) { run_tile(pass, i / tiles, i % tiles, scratch); });
  }

  /// Where there are planes enough to share out, a thread does both passes on one while its cache holds it.
  template <class First, class Second>
  void run(Stream& stream, const First& first, const Second& second) const {
    if (first.planes < 4 * stream.device().threads()) return run(stream, first), run(stream, second);
    const Index bytes = std::max(tile_bytes(first), tile_bytes(second));
    in_parallel(stream, first.planes, bytes, [&](Index plane, std::byte* scratch) {
      for (Index tile = 0; tile < tiles_in_plane(first); ++tile) run_tile(first, plane, tile, scratch);
      for (Index tile = 0; tile < tiles_in_plane(second); ++tile) run_tile(second, plane, tile, scratch);
    });
  }

 private:
  static constexpr int alignment = 2 * vector_bytes(InstructionSet::avx512);

  /// Calls `work(i, scratch)` for each i below `count`.
  template <class Work>
  static void in_parallel(Stream& stream, Index count, Index scratch_bytes, const Work& work) {
    const Index threads = std::min<Index>(stream.device().threads(), count);
    const Index bytes = divide_up<Index>(scratch_bytes, alignment) * alignment;
    Buffer<std::byte> scratch(stream, threads * bytes + alignment, unset);
    std::byte* aligned = scratch.data() + -reinterpret_cast<std::uintptr_t>(scratch.data()) % alignment;
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (Index part = 0; part < threads; ++part) {
      for (Index i = count * part / threads; i < count * (part + 1) / threads; ++i) work(i, aligned + part * bytes);
    }
  }

  template <class Pass>
  [[nodiscard]] Index lanes(const Pass& /*pass*/) const {
    return vector_bytes(set) / sizeof(typename Pass::Real);
  }

  /// A tile of columns is several cache lines wide, for the sake of the prefetcher, as far as L2 has room.
  template <class Pass>
  [[nodiscard]] Index vectors(const Pass& pass) const {
    constexpr int row_bytes = 512, cache_bytes = 256 << 10;
    if (pass.space.lines.are_rows()) return 1;
    return std::max(1, std::min(row_bytes, cache_bytes / pass.plan->extent()) / (2 * vector_bytes(set)));
  }

  template <class Pass>
  [[nodiscard]] Index tile_bytes(const Pass& pass) const {
    return vectors(pass) * pass.plan->extent() * 2 * vector_bytes(set);
  }

  template <class Pass>
  [[nodiscard]] Index tiles_in_plane(const Pass& pass) const {
    return divide_up(pass.lines(), vectors(pass) * lanes(pass));
  }

  template <class Pass>
  void run_tile(const Pass& pass, Index plane, Index index, std::byte* scratch) const {
    const Index first = index * vectors(pass) * lanes(pass);
    const Index filled = std::min(vectors(pass), divide_up(pass.lines() - first, lanes(pass)));
    const CpuTile tile{plane, first, static_cast<int>(filled), scratch};
#ifdef __x86_64__
    if (set == InstructionSet::avx512) return transform_tile<InstructionSet::avx512>(pass, tile);
    if (set == InstructionSet::avx2) return transform_tile<InstructionSet::avx2>(pass, tile);
#endif
    transform_tile<InstructionSet::baseline>(pass, tile);
  }
};

}  // namespace fieldfare::kernels::fft
