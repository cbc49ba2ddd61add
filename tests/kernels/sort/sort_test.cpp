#include "fieldfare/kernels/sort/sort.hpp"

#include <bit>
#include <cmath>

#include "fieldfare/device/launch.hpp"
#include "kernels/sort/samples.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace fieldfare::kernels {
namespace {

using namespace testing;
using sorting::NoValue;

/// A sample on a device.
template <class Key, class Value>
struct Uploaded {
  Buffer<Key> keys;
  Buffer<Value> values;

  Uploaded(Stream& stream, const Sample<Key, Value>& sample)
      : keys(stream, sample.keys), values(stream, sample.values) {}
  [[nodiscard]] bool same_as(const Sample<Key, Value>& sample) const {
    return sample.same_as({to_host(keys), to_host(values)});
  }
};

/// Three threads share out unevenly.
Device any_device() {
  const Device device = GENERATE(from_range(available_devices()));
  return device.is_gpu() ? device : Device::cpu(3);
}

std::vector<SortMethod> methods_of(const Device& device) {
  if (device.is_gpu()) return {SortMethod::many_pivots, SortMethod::two_phase};
  return {SortMethod::many_pivots};
}

template <class Key, class Value>
void check_whole_sorts(Stream& stream) {
  // Primes, and both sides of the sizes where the method changes.
  std::vector<Index> sizes{0, 1, 2, 3, 16, 17, 31, 33, 1009, 8192, 8193, 20'011};
  if (stream.device().is_gpu()) sizes.append_range(std::array{3584, 3585, 7168, 7169, 14'336, 14'337, 300'007});
  for (const Index size : sizes) {
    for (const Pattern pattern : all_patterns) {
      const Sample<Key, Value> sample(pattern, size), expected = sample.sorted();
      for (const SortMethod method : methods_of(stream.device())) {
        CAPTURE(stream.device().name(), sizeof(Key), sizeof(Value), size, pattern, method);
        Uploaded<Key, Value> data(stream, sample);
        sort_pairs(stream, data.keys.view(), data.values.view(), Ascending{}, method);
        REQUIRE(data.same_as(expected));
      }
    }
  }
}

TEST_CASE("keys and pairs of every width sort as by std::stable_sort", "[card]") {
  Stream stream(any_device());
  check_whole_sorts<std::uint32_t, NoValue>(stream);
  check_whole_sorts<std::int64_t, NoValue>(stream);
  check_whole_sorts<int, int>(stream);
  check_whole_sorts<float, Index>(stream);
  check_whole_sorts<double, int>(stream);
  check_whole_sorts<std::uint64_t, Index>(stream);
}

template <class Real, class Less>
void check_special_numbers(Stream& stream, Less less) {
  using Limits = std::numeric_limits<Real>;
  using Word = sorting::WordOf<sizeof(Real)>;
  const Real infinity = Limits::infinity(), tiny = Limits::denorm_min();
  std::vector<Real> numbers{-infinity, Limits::lowest(), -1, -tiny, -0.0, 0.0, tiny, 1, Limits::max(), infinity};
  if (std::is_same_v<Less, Descending>) std::ranges::reverse(numbers);
  std::vector<Real> keys = numbers;
  for (const Word nan :
       {std::bit_cast<Word>(infinity) + 1, std::bit_cast<Word>(-infinity) + 1, ~Word{0}, ~Word{0} / 2}) {
    keys.push_back(std::bit_cast<Real>(nan));
  }
  std::ranges::shuffle(keys, std::mt19937());

  Buffer<Real> buffer(stream, keys);
  sort(stream, buffer.view(), less);
  const std::vector<Real> sorted = to_host(buffer);

  const auto bits = [](Real x) { return std::bit_cast<Word>(x); };
  CHECK(std::ranges::equal(numbers, std::vector(sorted.begin(), sorted.end() - 4), {}, bits, bits));
  CHECK(std::ranges::is_permutation(keys, sorted, {}, bits, bits));
}

TEST_CASE("NaNs of either sign come last in both directions, and keep their bits", "[card]") {
  Stream stream(any_device());
  check_special_numbers<float>(stream, Ascending{});
  check_special_numbers<float>(stream, Descending{});
  check_special_numbers<double>(stream, Ascending{});
  check_special_numbers<double>(stream, Descending{});
}

TEST_CASE("a descending sort keeps the values of equal keys ascending", "[card]") {
  Stream stream(any_device());
  const Sample<int, int> sample(GENERATE(Pattern::random, Pattern::few_values), 30'000);
  Uploaded data(stream, sample);
  sort_pairs(stream, data.keys.view(), data.values.view(), Descending{});
  CHECK(data.same_as(sample.sorted({0, sample.size()}, std::greater{})));
}

TEST_CASE("a user's comparator sorts, with ties in the order of their bits", "[card]") {
  Stream stream(any_device());
  const NearerTo nearer{{1, -2, 3}};
  const Sample<LatticePoint, Index> sample(GENERATE(Pattern::random, Pattern::sawtooth), GENERATE(100, 40'009));
  const auto expected = sample.sorted({0, sample.size()}, NearerThenByBits{nearer});
  for (const SortMethod method : methods_of(stream.device())) {
    Uploaded data(stream, sample);
    sort_pairs(stream, data.keys.view(), data.values.view(), nearer, method);
    CHECK(data.same_as(expected));
  }

  const std::vector<Index> offsets = random_offsets(sample.size(), 9000);
  Uploaded data(stream, sample);
  sort_segments_of_pairs(stream, data.keys.view(), data.values.view(), Buffer(stream, offsets).view(), nearer);
  CHECK(data.same_as(sample.sorted(offsets, NearerThenByBits{nearer})));
}

TEST_CASE("a lambda sorts on a CPU and is refused on a GPU", "[card]") {
  Stream stream(any_device());
  Buffer<int> keys(stream, {-3, 2, -1, 4});
  const OnCpu by_magnitude{[](int a, int b) { return std::abs(a) < std::abs(b); }};
  if (stream.device().is_gpu()) {
    CHECK_THROWS_AS(sort(stream, keys.view(), by_magnitude), std::invalid_argument);
  } else {
    sort(stream, keys.view(), by_magnitude);
    CHECK(to_host(keys) == std::vector{-1, 2, -3, 4});
  }
}

template <class Key, class Value>
void check_segments(Stream& stream, Index longest) {
  for (const Pattern pattern : {Pattern::random, Pattern::one_common_value}) {
    CAPTURE(stream.device().name(), sizeof(Key), longest, pattern);
    const Sample<Key, Value> sample(pattern, stream.device().is_gpu() ? 400'000 : 60'000);
    const std::vector<Index> offsets = random_offsets(sample.size(), longest);
    Uploaded data(stream, sample);
    sort_segments_of_pairs(stream, data.keys.view(), data.values.view(), Buffer(stream, offsets).view());
    CHECK(data.same_as(sample.sorted(offsets)));
  }
}

TEST_CASE("segments sort on their own, and keys outside them stay", "[card]") {
  Stream stream(any_device());
  const Index longest = GENERATE(1, 5, 200, 3000, 50'000);
  check_segments<float, NoValue>(stream, longest);
  check_segments<std::int64_t, int>(stream, longest);
}

TEST_CASE("selection gives a part of the sorted pairs and leaves its input", "[card]") {
  Stream stream(any_device());
  const Index size = GENERATE(40, 50'021);
  const Sample<double, int> sample(GENERATE(Pattern::random, Pattern::few_values), size), sorted = sample.sorted();
  const Uploaded data(stream, sample);
  for (const auto& [first, count] :
       {std::pair<Index, Index>{0, 1}, {size / 2, 1}, {size - 9, 9}, {3, size / 2}, {0, size}, {size, 0}}) {
    CAPTURE(size, first, count);
    Uploaded selected(stream, sample.part(0, count));
    select_pairs(stream, data.keys.view(), data.values.view(), first, selected.keys.view(), selected.values.view());
    CHECK(selected.same_as(sorted.part(first, count)));
    Buffer<double> keys(stream, count);
    select(stream, data.keys.view(), first, keys.view());
    CHECK(to_host(keys) == sorted.part(first, count).keys);
  }
  CHECK(data.same_as(sample));
}

TEST_CASE("wrong sizes, ranks and offsets are refused, and nothing moves", "[card]") {
  Stream stream(any_device());
  const std::vector unsorted{4, 3, 2, 1};
  Buffer<int> keys(stream, unsorted), three(stream, 3);

  CHECK_THROWS_WITH(sort_pairs(stream, keys.view(), three.view()), "There are 4 keys but 3 values.");
  CHECK_THROWS_WITH(select(stream, keys.view(), 2, three.view()), "There are not 3 ranks from rank 2 among 4 keys.");
  CHECK_THROWS_AS(select(stream, keys.view(), -1, three.view()), std::invalid_argument);
  for (const auto& offsets : std::vector<std::vector<Index>>{{0, 3, 2, 4}, {0, 2, 5}, {-1, 4}}) {
    CHECK_THROWS_AS(sort_segments(stream, keys.view(), Buffer(stream, offsets).view()), std::invalid_argument);
  }
  CHECK(to_host(keys) == unsorted);
}

/// McIlroy's adversary (A Killer Adversary for Quicksort, 1999). It settles the keys' order only as they are compared,
/// so that each pivot turns out to be among the least.
class Adversary {
 public:
  explicit Adversary(int size) : ranks_(size, size) {}

  bool less(int a, int b) {
    ++comparisons;
    if (is_open(a) && is_open(b)) ranks_[a == candidate_ ? a : b] = settled_++;
    if (is_open(a) || is_open(b)) candidate_ = is_open(a) ? a : b;
    return ranks_[a] < ranks_[b];
  }
  [[nodiscard]] int rank(int key) const { return ranks_[key]; }

  Index comparisons = 0;

 private:
  [[nodiscard]] bool is_open(int key) const { return ranks_[key] == std::ssize(ranks_); }

  std::vector<int> ranks_;
  int settled_ = 0, candidate_ = 0;
};

TEST_CASE("an adversary cannot make the CPU's sort quadratic") {
  constexpr int log_size = 15, size = 1 << log_size;
  Stream stream(Device::cpu(1));
  std::vector<int> keys(size);
  std::iota(keys.begin(), keys.end(), 0);
  Adversary adversary(size);
  adversary.less(2, 1);  // Or it would agree that the keys are sorted already.

  sort(stream, Span<int>(keys), OnCpu{[&](int a, int b) { return adversary.less(a, b); }});

  CHECK(std::ranges::is_sorted(keys, {}, [&](int key) { return adversary.rank(key); }));
  // A tree of pivots, 2 log n + 4 splits, and a heap sort. Without the bound on depth it takes fifty times as many.
  CHECK(adversary.comparisons < Index{5} * size * log_size);
  CHECK(adversary.comparisons > Index{2} * size * log_size);
}

TEST_CASE("a card sorts more than 2^31 keys", "[card][large]") {
  constexpr Index size = (Index{1} << 31) + 12'345;
  const Device device = available_devices().back();
  if (!device.is_gpu() || device.free_bytes() < 11 * size) return;
  Stream stream(device);
  Buffer<std::uint32_t> keys(stream, size, unset);
  Buffer<int> found(stream, 1);
  for (const SortMethod method : methods_of(device)) {
    for_each(stream, size, ShuffleIndices{keys.view()});
    sort(stream, keys.view(), Ascending{}, method);
    for_each(stream, size, FindMisplacedIndex{keys.view(), found.data()});
    CHECK(to_host(found)[0] == 0);
  }
}

}  // namespace
}  // namespace fieldfare::kernels
