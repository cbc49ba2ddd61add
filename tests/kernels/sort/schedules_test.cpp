// The GPU's sorts on the host test device, with plans so small that a few thousand items take every path.
#include "fieldfare/kernels/sort/gpu/drivers.hpp"
#include "fieldfare/kernels/sort/gpu/two_phase.hpp"
#include "fieldfare/kernels/sort/sort.hpp"
#include "kernels/sort/samples.hpp"
#include "support/catch.hpp"
#include "support/fibers.hpp"

namespace fieldfare::kernels::sorting {
namespace {

using namespace testing;

/// As little shared memory as any card has.
const FiberLauncher oldest_card{{.multiprocessors = 2, .shared_bytes = 64 << 10}};

/// A sample, as the sorts take it.
template <class Key, class Value, class Less = Ascending, class Expected = std::less<>>
struct FiberSort {
  using Order = OrderOf<Key, Value, Less>;
  using MakePlan = std::function<Plan(Index, Index)>;

  Sample<Key, Value> sample;
  Stream stream{Device::cpu(1)};
  Order order = order_of<Key, Value>(Less{});

  FiberSort(Pattern pattern, Index size) : sample(pattern, size) {}

  static auto arrays(Sample<Key, Value>& of) { return arrays_of<Key, Value>(of.keys, of.values); }

  static Plan real_plan(Index size, Index longest) { return plan_for<Order>(oldest_card.limits, size, longest); }

  /// Leaves of 256 items, and up to 8 buckets a pass.
  static MakePlan small_plan(int passes) {
    constexpr int height = TeamSort<Order>::height;
    return [=](Index, Index) { return Plan{height, 256 / height, 256 / height, 80, 3, 2, 1024, passes}; };
  }

  bool sorts(const MakePlan& plan) {
    auto result = sample;
    sort_on_gpu(stream, oldest_card, plan, order, arrays(result), result.size());
    return result.same_as(sample.sorted({0, sample.size()}, Expected{}));
  }

  bool sorts_segments(const MakePlan& plan, const std::vector<Index>& offsets) {
    auto result = sample;
    sort_segments_on_gpu(stream, oldest_card, plan, order, arrays(result), result.size(), offsets);
    return result.same_as(sample.sorted(offsets, Expected{}));
  }

  bool selects(const MakePlan& plan, Index first, Index count) {
    auto input = sample, result = sample.part(0, count);
    select_on_gpu(stream, oldest_card, plan, order, arrays(input), input.size(), {first, first + count},
                  arrays(result));
    return input.same_as(sample) && result.same_as(sample.sorted({0, sample.size()}, Expected{}).part(first, count));
  }

  bool sorts_in_two_phases(const TwoPhasePlan& plan) {
    auto result = sample;
    TwoPhase(stream, oldest_card, order, plan, arrays(result)).sort(result.size());
    return result.same_as(sample.sorted({0, sample.size()}, Expected{}));
  }
};

using NarrowKeys = FiberSort<std::uint32_t, NoValue>;
using WideKeys = FiberSort<std::int64_t, NoValue>;
using WidePairs = FiberSort<double, int>;
using UserPairs = FiberSort<LatticePoint, Index, NearerTo, NearerThenByBits>;

TEST_CASE("a block sorts any number of items up to its capacity") {
  const int columns = GENERATE(1, 2, 3, 31, 33, 257, team_threads), missing = GENERATE(0, 1, 3);
  CAPTURE(columns, missing);
  CHECK(NarrowKeys(Pattern::random, 32 * columns - missing).sorts(NarrowKeys::real_plan));
  CHECK(WidePairs(Pattern::few_values, 8 * columns - missing).sorts(WidePairs::real_plan));
  CHECK(UserPairs(Pattern::random, 4 * columns - missing).sorts(UserPairs::real_plan));
}

TEST_CASE("the plan for the oldest card fits it and sorts") {
  const Pattern pattern = GENERATE(Pattern::random, Pattern::sorted, Pattern::one_common_value);
  CHECK(NarrowKeys(pattern, 40'009).sorts(NarrowKeys::real_plan));
  CHECK(WideKeys(pattern, 30'011).sorts(WideKeys::real_plan));
  CHECK(UserPairs(pattern, 20'011).sorts(UserPairs::real_plan));
}

TEST_CASE("a pass sorts with any depth of tree") {
  const int depth = GENERATE(1, 7, 8, deepest_tree);
  const auto plan = [&](Index size, Index longest) {
    Plan changed = NarrowKeys::real_plan(size, longest);
    changed.cheap_depth = 0;
    changed.bucket_size = static_cast<int>(size >> depth);
    return changed;
  };
  CHECK(NarrowKeys(GENERATE(Pattern::random, Pattern::sawtooth), 1 << 14).sorts(plan));
}

TEST_CASE("passes sort every pattern, and what is too large after the last is merged") {
  const Pattern pattern = GENERATE(from_range(all_patterns));
  const int passes = GENERATE(1, 2, 3);
  const Index size = passes == 3 ? 7001 : 4099;
  CAPTURE(pattern, passes);
  CHECK(NarrowKeys(pattern, size).sorts(NarrowKeys::small_plan(passes)));
  if (passes < 3) CHECK(WidePairs(pattern, size).sorts(WidePairs::small_plan(passes)));
}

TEST_CASE("an input whose samples are its least keys is still sorted") {
  NarrowKeys sort(Pattern::sorted, 6000);
  for (std::uint32_t& key : sort.sample.keys) key = 1'000'000 - key;
  const int log_samples = NarrowKeys::small_plan(1)(6000, 6000).log_samples(6000, 3);
  for (int i = 0; i < 1 << log_samples; ++i) sort.sample.keys[sample_place(i, log_samples, 6000)] = i;
  CHECK(sort.sorts(NarrowKeys::small_plan(1)));
}

TEST_CASE("segments share blocks, and long ones go through passes") {
  const Index longest = GENERATE(3, 100, 1500);
  const std::vector<Index> offsets = random_offsets(longest == 3 ? 300 : 6000, longest);
  CAPTURE(longest);
  CHECK(NarrowKeys(Pattern::random, 6000).sorts_segments(NarrowKeys::real_plan, offsets));
  CHECK(UserPairs(Pattern::random, 6000).sorts_segments(UserPairs::real_plan, offsets));
  CHECK(WidePairs(Pattern::one_common_value, 6000).sorts_segments(WidePairs::small_plan(2), offsets));
}

TEST_CASE("the GPU's survey refuses offsets that decrease") {
  CHECK_THROWS_AS(NarrowKeys(Pattern::random, 10).sorts_segments(NarrowKeys::real_plan, {0, 6, 5, 10}),
                  std::invalid_argument);
}

TEST_CASE("selection drops the buckets that it does not need") {
  const auto [first, count] = GENERATE(table<Index, Index>({{0, 1}, {2500, 1}, {4990, 10}, {700, 900}}));
  const int passes = GENERATE(1, 2);
  CHECK(NarrowKeys(Pattern::one_common_value, 5000).selects(NarrowKeys::small_plan(passes), first, count));
  CHECK(UserPairs(Pattern::random, 5000).selects(UserPairs::small_plan(passes), first, count));
}

TEST_CASE("the two phases sort every pattern, also when they run out of splits") {
  const Pattern pattern = GENERATE(from_range(all_patterns));
  const TwoPhasePlan plan{.shared_size = 700, .block_size = 500, .bitonic_size = 100, .splits = GENERATE(1, 3, 30)};
  CAPTURE(pattern, plan.splits);
  CHECK(NarrowKeys(pattern, 2003).sorts_in_two_phases(plan));
  if (plan.splits == 3) CHECK(UserPairs(pattern, 2003).sorts_in_two_phases(plan));
}

TEST_CASE("the two phases sort by their own plan") {
  CHECK(NarrowKeys(Pattern::random, 9001).sorts_in_two_phases(two_phase_plan(oldest_card.limits, 9001)));
}

TEST_CASE("each sorting network sorts every sequence of zeros and ones") {
  for (int width = 2; width <= cpu_network_size; ++width) {
    const Network network = sorting_network(width);
    bool sorts_all = true;
    for (unsigned input = 0; input < 1U << width; ++input) {
      unsigned bits = input;
      for (int step = 0; step < network.size; ++step) {
        const unsigned low = 1U << network.low[step], high = 1U << network.high[step];
        if ((bits & (low | high)) == low) bits ^= low | high;
      }
      sorts_all &= bits == (1U << width) - (1U << (width - std::popcount(input)));
    }
    CHECK(sorts_all);
  }
}

}  // namespace
}  // namespace fieldfare::kernels::sorting
