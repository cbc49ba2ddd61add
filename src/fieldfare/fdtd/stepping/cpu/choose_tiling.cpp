#include "fieldfare/fdtd/stepping/cpu/choose_tiling.hpp"

#include <unistd.h>

#include <cmath>
#include <limits>

namespace fieldfare::fdtd::cpu {
namespace {

// Costs, in updates of one pack, each of which takes about ten nanoseconds.
constexpr double row_cost = 1;
constexpr double patch_cost = 6;
constexpr double fetch_cost = 0.8;       // A pack from beyond the cache, mostly hidden behind the arithmetic.
constexpr double shared_fetch_cost = 2;  // The same among threads: from another core, or over a busy bus.
constexpr double tile_cost = 10;
constexpr double shared_tile_cost = 80;  // With the counters and queues that other cores touch.
constexpr double team_cost = 1000;       // Waking the threads and joining them.

/// Forecasts the time of a batch from the work in all its tiles and in the longest chain of them.
class Forecast {
 public:
  Forecast(const Layout& layout, int number_bytes, int steps, const Cores& cores)
      : places_{layout.packs, layout.nodes[1], layout.nodes[2]},
        packs_(static_cast<double>(places_[0]) * places_[1] * places_[2]),
        pack_bytes_(static_cast<double>(layout.size) * number_bytes / packs_),
        steps_(steps),
        cores_(cores) {}

  /// Lowers the threads of the tiling to as many as it can keep busy.
  double time(Tiling& tiling) const {
    const int passes = divide_up(steps_, tiling.depth);
    const double depth = tiling.depth;
    const bool shared = tiling.threads > 1;
    Int3 count;
    Vec3 extent, reloads;
    double first_chain = 1, later_chain = 1;
    for (int axis = 0; axis < 3; ++axis) {
      count[axis] = divide_up(places_[axis] + tiling.depth - 1, tiling.size[axis]);
      extent[axis] = std::min(tiling.size[axis], places_[axis]);
      reloads[axis] = (count[axis] - 1) * std::min<double>(depth + 1, places_[axis]) / (places_[axis] + depth);
      first_chain += count[axis] - 1;
      later_chain += std::min(count[axis] - 1, divide_up(tiling.depth, tiling.size[axis]));
    }
    const double planes = std::min<double>(depth + 3, places_[2]);
    const double held_bytes = extent[0] * std::min<double>(extent[1] + 2, places_[1]) * planes * pack_bytes_;
    const double cache_bytes = static_cast<double>(cores_.cache_bytes);
    // Threads mostly go on along z, but must sometimes leave a column to another.
    double fetches = (1 + reloads[0]) * (1 + reloads[1]) * (1 + (shared ? reloads[2] / 3 : 0));
    if (packs_ * pack_bytes_ < cache_bytes * tiling.threads) fetches -= shared ? 0.5 : fetches;
    if (held_bytes > cache_bytes) fetches += depth * std::min(1.0, 2 * (held_bytes / cache_bytes - 1));

    const double row_packs = static_cast<double>(places_[0]) / count[0];
    const double patch_packs = row_packs * places_[1] / count[1];
    const double update = 1 + row_cost / row_packs + patch_cost / patch_packs +
                          (shared ? shared_fetch_cost : fetch_cost) * fetches / depth;
    const double per_tile = shared ? shared_tile_cost : tile_cost;
    const double tiles = static_cast<double>(passes) * count[0] * count[1] * count[2];
    const double work = packs_ * steps_ * update + tiles * per_tile;
    if (!shared) return work;

    const double full_tile = extent[0] * extent[1] * extent[2] * depth * update + per_tile;
    const double chain = (first_chain + (passes - 1) * later_chain) * full_tile;
    tiling.threads = static_cast<int>(std::clamp<double>(std::ceil(work / chain), 1, tiling.threads));
    // Between perfect overlap of the chain with the other work and none.
    return std::max(work / tiling.threads, chain) + std::min(work / tiling.threads, chain) / 2 + team_cost;
  }

 private:
  Int3 places_;
  double packs_;
  double pack_bytes_;  ///< With its share of the absorbers' sums.
  int steps_;
  Cores cores_;
};

}  // namespace

Cores these_cores(int threads) {
  constexpr Index mebibyte = 1 << 20;
  // Processors with a small L2 cache have a fast L3 behind it, and do best with tiles that reach into that.
  const Index level2 = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return {threads, level2 >= mebibyte ? level2 * 2 / 3 : 2 * mebibyte};
}

Tiling choose_tiling(const Layout& layout, int number_bytes, int steps, const Cores& cores) {
  const Forecast forecast(layout, number_bytes, steps, cores);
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
      for (const int rows : {whole[1], 48, 32, 24, 20, 16, 14, 12, 10, 8, 6, 4, 3}) {
        consider({{packs, rows, whole[2]}, depth, 1});
        if (cores.count == 1) continue;
        for (const int planes : {whole[2], 32, 16, 12, 8, 6, 4, 3})
          consider({{packs, rows, planes}, depth, cores.count});
      }
    }
  }
  return best;
}

}  // namespace fieldfare::fdtd::cpu
