#include "fieldfare/fdtd/stepping/cpu/tiles.hpp"

#include <atomic>
#include <random>
#include <thread>

#include "fieldfare/fdtd/stepping/cpu/choose_tiling.hpp"
#include "support/catch.hpp"

using namespace fieldfare;
using namespace fieldfare::fdtd;
using namespace fieldfare::fdtd::cpu;

namespace {

/// Counts the steps of each place, and the updates that found a neighbour at the wrong step.
class StepCounts {
 public:
  explicit StepCounts(const Int3& places) : places_(places), steps_(Index{places[0]} * places[1] * places[2]) {}

  void advance(const Tile& tile) {
    for (int lag = 0; lag < tile.steps.size(); ++lag) {
      const auto along = [&](int axis) { return tile.places[axis].lowered(lag).within({0, places_[axis]}); };
      for (int z = along(2).begin; z < along(2).end; ++z) {
        for (int y = along(1).begin; y < along(1).end; ++y) {
          for (int x = along(0).begin; x < along(0).end; ++x) update({x, y, z}, tile.steps.begin + lag);
        }
      }
    }
  }

  [[nodiscard]] int faults() const { return faults_; }
  [[nodiscard]] bool all_at(int step) const {
    return std::ranges::all_of(steps_, [&](int reached) { return reached == step; });
  }

 private:
  std::atomic<int>& at(const Int3& place) { return steps_[(place[2] * places_[1] + place[1]) * places_[0] + place[0]]; }

  void update(const Int3& place, int step) {
    for (int axis = 0; axis < 3; ++axis) {
      Int3 below = place, above = place;
      if (--below[axis] >= 0 && at(below) != step + 1) ++faults_;
      if (++above[axis] < places_[axis] && at(above) != step) ++faults_;
    }
    if (at(place)++ != step) ++faults_;
  }

  Int3 places_;
  std::vector<std::atomic<int>> steps_;
  std::atomic<int> faults_ = 0;
};

Tiling tiling_for(const Int3& nodes, const Cores& cores, int steps = 240) {
  constexpr int width = 8;
  const int packs = divide_up(nodes[0], width);
  const Index size = Index{component_count} * width * packs * nodes[1] * nodes[2];
  const Layout layout{.nodes = {nodes[0], nodes[1], nodes[2]}, .width = width, .packs = packs, .size = size};
  return choose_tiling(layout, sizeof(float), steps, cores);
}

}  // namespace

TEST_CASE("every place takes every step, after its lower neighbours and before its upper ones") {
  const unsigned seed = GENERATE(range(0U, 150U));
  std::mt19937 engine(seed);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(engine); };
  const Int3 places{up_to(6), up_to(12), up_to(12)};
  const Tiling tiling{{up_to(8), up_to(6), up_to(6)}, up_to(10), up_to(8)};
  const int steps = up_to(25);
  StepCounts counts(places);
  for_each_tile(places, steps, tiling, up_to(8), [&](const Tile& tile) {
    // Lets other threads overtake, even on one core.
    if ((tile.places[1].begin + tile.steps.begin) % 5 == 0) std::this_thread::sleep_for(std::chrono::microseconds(1));
    counts.advance(tile);
  });

  CAPTURE(seed);
  CHECK(counts.faults() == 0);
  CHECK(counts.all_at(steps));
}

TEST_CASE("tiles fit the cache, and take several steps") {
  const Int3 nodes = GENERATE(Int3{100, 100, 100}, Int3{512, 512, 512}, Int3{5000, 60, 60}, Int3{1000, 1000, 30});
  const Cores cores{GENERATE(1, 16), 1 << 20};
  const Tiling tiling = tiling_for(nodes, cores);
  const int row_bytes = std::min(8 * tiling.size[0], nodes[0]) * component_count * 4;

  CAPTURE(nodes, cores.count);
  CHECK(Index{row_bytes} * std::min(tiling.size[1], nodes[1]) * tiling.depth < cores.cache_bytes);
  CHECK(tiling.depth >= 4);
  CHECK(tiling.threads == cores.count);
}

TEST_CASE("little work takes few threads") {
  const Cores cores{64, 1 << 20};
  CHECK(tiling_for({9, 9, 9}, cores).threads < 8);
  CHECK(tiling_for({15, 15, 15}, cores, 1).threads == 1);
  CHECK(tiling_for({37, 37, 37}, cores).threads >= 8);
}
