#include "fieldfare/fdtd/stepping/cpu/choose_tiling.hpp"

namespace fieldfare::fdtd::cpu {

Tiling choose_tiling(const Layout& layout, int number_bytes, int threads) {
  constexpr int depth = 6;
  constexpr Index cache_bytes = 1 << 19;
  const Index row_bytes = layout.fields.row * number_bytes;
  const int rows = static_cast<int>(std::max<Index>(6, cache_bytes / (depth + 2) / row_bytes));
  const int useful_threads = static_cast<int>(std::clamp<Index>(layout.fields.size / 50'000, 1, threads));
  return {{layout.packs + depth, std::min(rows, 16), 6}, depth, useful_threads};
}

}  // namespace fieldfare::fdtd::cpu
