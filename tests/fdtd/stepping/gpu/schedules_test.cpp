#include <limits>
#include <random>

#include "fieldfare/fdtd/stepping/gpu/gpu_schedules.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"
#include "support/textbook_fdtd.hpp"

using namespace fieldfare;
using namespace fieldfare::fdtd;
using namespace fieldfare::testing;

namespace {

constexpr int large_shared = 227 << 10, small_shared = 64 << 10;  // An H100, and the oldest card that we build for.

/// A GPU schedule planned for a card of these limits. On a CPU it runs on the host test device.
template <class Real>
std::unique_ptr<Stepper> make_in_precision(const Scheme& scheme, const StepperOptions& options,
                                           const GpuLimits& limits) {
  const Index memory = options.memory_limit.value_or(std::numeric_limits<Index>::max());
  return make_stepper<Real>(scheme, options.device, [&](Stream& stream, const Scheme& stepped) {
    if constexpr (built_with_cuda) {
      if (options.device.is_gpu()) {
        const GpuLimits card = cuda::limits(options.device.ordinal());
        const GpuLauncher launcher{
            {std::min(limits.multiprocessors, card.multiprocessors), std::min(limits.shared_bytes, card.shared_bytes)}};
        return make_gpu_schedule<Real>(stream, stepped, options.schedule, memory, launcher);
      }
    }
    return make_gpu_schedule<Real>(stream, stepped, options.schedule, memory, FiberLauncher{limits});
  });
}

std::unique_ptr<Stepper> make_gpu_stepper(const Scheme& scheme, const StepperOptions& options,
                                          const GpuLimits& limits) {
  return options.precision == Precision::float32 ? make_in_precision<float>(scheme, options, limits)
                                                 : make_in_precision<double>(scheme, options, limits);
}

/// The host test device is slow, so a real card takes more and larger cases.
struct Effort {
  unsigned seeds;
  int steps;
};
Effort effort_on(const Device& device) { return device.is_gpu() ? Effort{16, 60} : Effort{4, 26}; }

/// Odd seeds have sites nearly everywhere, so on every edge of a tile; even ones leave stretches for the fast paths.
DrivenScheme seeded_scheme(unsigned seed, const Int3& least, const Int3& most) {
  std::mt19937 random(seed);
  RandomSchemeOptions options{.magnetic = seed % 3 == 1, .mur = seed % 4 >= 2};
  for (int axis = 0; axis < 3; ++axis)
    options.shape[axis] = std::uniform_int_distribution(least[axis], most[axis])(random);
  options.sites = seed % 2 == 1 ? options.shape[0] * options.shape[1] * options.shape[2] / 16 : 12;
  return random_scheme(seed, options);
}

void check_against_textbook(ScheduleKind kind, const GpuLimits& limits, const Int3& least, const Int3& most) {
  for (const Device& device : available_devices()) {
    const auto [seeds, steps] = effort_on(device);
    for (unsigned seed = 0; seed < seeds; ++seed) {
      const DrivenScheme driven = seeded_scheme(seed, least, most);
      const Outcome expected = run_textbook(driven, steps);
      for (const Precision precision : {Precision::float32, Precision::float64}) {
        CAPTURE(device.is_gpu(), seed, precision, driven.scheme.shape());
        const auto stepper = make_gpu_stepper(driven.scheme, {device, precision, kind}, limits);
        CHECK(disagreement(expected, run_stepper(*stepper, driven, steps)) < rounding_allowance(precision));
      }
    }
  }
}

/// A scheme with CPML on all six faces.
DrivenScheme open_box(const Int3& shape) {
  for (unsigned seed = 0;; ++seed) {
    DrivenScheme driven = random_scheme(seed, {.shape = shape, .magnetic = false, .mur = false, .circuits = false});
    const auto is_open = [](const Axis& axis) {
      return axis.absorbers[0].thickness() > 0 && axis.absorbers[1].thickness() > 0;
    };
    if (std::ranges::all_of(driven.scheme.axes, is_open)) return driven;
  }
}

}  // namespace

TEST_CASE("the cached and the tiled sweeps are the textbook's update") {
  check_against_textbook(GENERATE(ScheduleKind::cached, ScheduleKind::tiled), {4, small_shared}, {30, 3, 3},
                         {75, 20, 12});
}

TEST_CASE("the deep fused pass is the textbook's update") {
  check_against_textbook(ScheduleKind::fused, {9, large_shared}, {30, 30, 17}, {62, 44, 27});
}

TEST_CASE("the shallow fused pass of a small card is the textbook's update") {
  check_against_textbook(ScheduleKind::fused, {9, 99 << 10}, {25, 20, 9}, {45, 30, 18});
}

TEST_CASE("the fused pass takes grids that are taller than a tile, and narrower") {
  check_against_textbook(ScheduleKind::fused, {2, large_shared}, {13, 3, 265}, {17, 6, 280});
}

TEST_CASE("the resident schedule is the textbook's update") {
  check_against_textbook(ScheduleKind::resident, {12, large_shared}, {13, 3, 3}, {30, 25, 20});
}

// Every kernel once, briefly, so that it suits compute-sanitizer.
TEST_CASE("every schedule is the textbook's update on the card", "[card]") {
  if (survey_gpus().count == 0) return;
  const unsigned seed = GENERATE(1U, 2U);
  const DrivenScheme driven = seeded_scheme(seed, {34, 34, 18}, {40, 38, 20});
  constexpr int steps = 16;
  const Outcome expected = run_textbook(driven, steps);
  for (const auto kind : {ScheduleKind::cached, ScheduleKind::tiled, ScheduleKind::fused, ScheduleKind::resident}) {
    for (const int shared_bytes : {large_shared, 99 << 10}) {
      for (const Precision precision : {Precision::float32, Precision::float64}) {
        CAPTURE(seed, kind, shared_bytes, precision);
        const auto stepper = make_gpu_stepper(driven.scheme, {Device::gpu(), precision, kind}, {48, shared_bytes});
        CHECK(disagreement(expected, run_stepper(*stepper, driven, steps)) < rounding_allowance(precision));
      }
    }
  }
}

TEST_CASE("the resident schedule keeps sums in L2 when shared memory is full") {
  const Device device = GENERATE(from_range(available_devices()));
  const DrivenScheme driven = open_box({27, 22, 21});
  const GpuLimits limits{6, small_shared};
  const Layout layout = make_layout(driven.scheme, 4, separate_arrays(driven.scheme.shape(), 4));
  REQUIRE(plan_bricks(driven.scheme, layout, limits).value().overflow_packs > 0);

  const auto stepper = make_gpu_stepper(driven.scheme, {.device = device, .schedule = ScheduleKind::resident}, limits);
  CHECK(disagreement(run_textbook(driven, 40), run_stepper(*stepper, driven, 40)) <
        rounding_allowance(Precision::float32));
}

TEST_CASE("the fastest schedule that fits is chosen") {
  const Scheme scheme = open_box({96, 64, 64}).scheme;
  const Index nodes = Index{96} * 64 * 64;
  const auto chosen = [&](int multiprocessors, Index memory) {
    return make_gpu_stepper(scheme, {.memory_limit = memory}, {multiprocessors, large_shared})->schedule();
  };

  CHECK(chosen(132, 200 * nodes) == ScheduleKind::resident);
  CHECK(chosen(16, 200 * nodes) == ScheduleKind::fused);
  CHECK(chosen(16, 40 * nodes) == ScheduleKind::cached);
  CHECK_THROWS_AS(chosen(16, 24 * nodes), MemoryError);
  CHECK_THROWS_AS(make_gpu_stepper(scheme, {.schedule = ScheduleKind::resident}, {16, large_shared}), InputError);
}

TEST_CASE("the tiles of a fused pass own every pack once") {
  const unsigned seed = GENERATE(range(0U, 12U));
  const Scheme scheme = seeded_scheme(2 * seed, {13, 3, 3}, {120, 90, 200}).scheme;
  const Layout layout = make_layout(scheme, 4, narrow_strips(scheme.shape()));
  const GpuLimits limits{1 + 13 * static_cast<int>(seed), large_shared};
  const FusedPlan plan = plan_columns(layout, deep_shape<float>, limits).value();

  std::vector<int> owners(Index{layout.packs} * layout.nodes[1] * layout.nodes[2]);
  const FusedWork work = share_out(plan.columns, layout, pack_scheme(scheme, layout), deep_shape<float>, limits);
  for (const Tile& tile : work.tiles) {
    const Stretch* along = tile.along;
    for (Index z = along[2].own_first; z < along[2].own_end; ++z) {
      for (int y = along[1].own_first; y < along[1].own_end; ++y) {
        for (int x = along[0].own_first; x < along[0].own_end; ++x)
          ++owners[(z * layout.nodes[1] + y) * layout.packs + x];
      }
    }
  }
  CHECK(std::ranges::count(owners, 1) == std::ssize(owners));
}
