#include "fieldfare/fdtd/stepping/cpu/choose_tiling.hpp"

#include <unistd.h>

#include <cmath>
#include <limits>

#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare::fdtd::cpu {
namespace {

// Costs, in updates of one pack, each of which takes about ten nanoseconds.
constexpr double row_cost = 1;
constexpr double cut_row_cost = 6;  // It is fetched on its own, and shares its ends with other tiles.
constexpr double patch_cost = 6;

/// These grow with the team, since lines and counters come from other cores, over a busier bus.
struct Costs {
  double line;  ///< From beyond the core's cache, partly hidden behind the arithmetic.
  double tile;
  double team;  ///< Waking the threads and joining them.

  static Costs of(int threads) {
    const double doublings = std::log2(threads);
    return {.line = 0.1 + 0.075 * doublings, .tile = threads > 1 ? 80.0 : 10.0, .team = 250 * doublings};
  }
};

/// Forecasts the time of a batch from the work in all its tiles and in the longest chain of them.
class Forecast {
 public:
  Forecast(const Layout& layout, int number_bytes, int steps, Index cache_bytes)
      : places_{layout.packs, layout.nodes[1], layout.nodes[2]},
        packs_(static_cast<double>(places_[0]) * places_[1] * places_[2]),
        pack_bytes_(static_cast<double>(layout.size) * number_bytes / packs_),
        cache_bytes_(static_cast<double>(cache_bytes)),
        steps_(steps) {}

  /// Also lowers the threads of the tiling to as many as it can keep busy.
  double time(Tiling& tiling) const {
    const Costs costs = Costs::of(tiling.threads);
    const Int3 count = tile_counts(places_, tiling.size, tiling.depth);
    const double row_packs = static_cast<double>(places_[0]) / count[0];
    const double update = 1 + (count[0] > 1 ? cut_row_cost : row_cost) / row_packs +
                          patch_cost / (row_packs * places_[1] / count[1]) +
                          costs.line * pack_bytes_ / cache_line * fetches(tiling, count) / tiling.depth;
    const double passes = divide_up(steps_, tiling.depth);
    const double work = packs_ * steps_ * update + passes * count[0] * count[1] * count[2] * costs.tile;
    if (tiling.threads == 1) return work;

    double chain_tiles = passes, tile_updates = tiling.depth;
    for (int axis = 0; axis < 3; ++axis) {
      const int reach = std::min(count[axis] - 1, divide_up(tiling.depth, tiling.size[axis]));
      chain_tiles += count[axis] - 1 + (passes - 1) * reach;
      tile_updates *= extent(tiling, axis);
    }
    const double chain = chain_tiles * (tile_updates * update + costs.tile);
    tiling.threads = static_cast<int>(std::clamp<double>(std::ceil(work / chain), 1, tiling.threads));
    // The shorter of the two hides behind the longer, but not wholly.
    return std::hypot(work / tiling.threads, chain) + costs.team;
  }

 private:
  [[nodiscard]] double extent(const Tiling& tiling, int axis) const {
    return std::min(tiling.size[axis], places_[axis]);
  }

  /// How often in a pass a pack is brought into some core's cache.
  [[nodiscard]] double fetches(const Tiling& tiling, const Int3& count) const {
    if (tiling.threads == 1 && packs_ * pack_bytes_ < cache_bytes_) return 0;
    const double depth = tiling.depth;
    const auto seams = [&](int axis) {  // The share of the places that a seam between tiles slides over.
      return (count[axis] - 1) * std::min<double>(depth + 1, places_[axis]) / (places_[axis] + depth);
    };
    constexpr double handovers = 0.3;  // The share of the seams along z at which another thread takes over.
    const double held_bytes = extent(tiling, 0) * std::min<double>(extent(tiling, 1) + 2, places_[1]) *
                              std::min<double>(depth + 3, places_[2]) * pack_bytes_;
    const double overflow = std::clamp(2 * (held_bytes / cache_bytes_ - 1), 0.0, 1.0);
    return (1 + seams(0)) * (1 + seams(1)) * (1 + handovers * seams(2)) + overflow * depth;
  }

  Int3 places_;
  double packs_;
  double pack_bytes_;  ///< With its share of the absorbers' sums.
  double cache_bytes_;
  int steps_;
};

}  // namespace

Cores these_cores(int threads) {
  constexpr Index mebibyte = 1 << 20;
  // Processors with a small L2 cache have a fast L3 behind it, and do best with tiles that reach into that.
  const Index level2 = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return {threads, level2 >= mebibyte ? level2 * 2 / 3 : 3 * mebibyte};
}

Tiling choose_tiling(const Layout& layout, int number_bytes, int steps, const Cores& cores) {
  const Forecast forecast(layout, number_bytes, steps, cores.cache_bytes);
  Tiling best;
  double best_time = std::numeric_limits<double>::infinity();
  const auto consider = [&](Tiling tiling) {
    const double time = forecast.time(tiling);
    if (time < best_time) best = tiling, best_time = time;
  };
  for (const int most_steps : {1, 2, 3, 4, 6, 8, 10, 12, 16, 24}) {
    const int depth = divide_up(steps, divide_up(steps, most_steps));
    const Int3 whole{layout.packs + depth, layout.nodes[1] + depth, layout.nodes[2] + depth};
    for (const int packs : {whole[0], 64, 32, 16}) {
      if (packs < std::min(whole[0], 4 * depth)) continue;  // It would soon slide off the lines that it has fetched.
      for (const int rows : {whole[1], 48, 32, 24, 20, 16, 14, 12, 10, 8, 6, 4, 3}) {
        consider({{packs, rows, whole[2]}, depth, 1});
        if (cores.count == 1) continue;
        for (const int planes : {whole[2], 32, 16, 12, 8, 6, 4, 3}) {
          consider({{packs, rows, planes}, depth, cores.count});
        }
      }
    }
  }
  return best;
}

}  // namespace fieldfare::fdtd::cpu
