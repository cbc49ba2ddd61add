#include "cases.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "cub_sorts.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/sort/sort.hpp"
#include "keys.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using kernels::SortMethod;

constexpr std::array distribution_names{"uniform", "sorted", "constant", "bucket", "gaussian", "staggered"};

struct SortInput {
  int log_size;
  bool has_values = false;
  Distribution distribution = Distribution::uniform;

  [[nodiscard]] Index size() const { return Index{1} << log_size; }
};

/// An input, and room for our result and the peer's. Values are indices, so a stable peer gives the same pairs.
template <class Key>
class SortTrial {
 public:
  SortTrial(const Machine& machine, const SortInput& input)
      : machine_(machine), stream_(machine.device), input_(pairs(input)), ours_(pairs(input)), peers_(pairs(input)) {
    for_each(stream_, input.size(), MakeKeys<Key>{input_.keys.view(), input_.values.view(), input.distribution});
  }

  Measurement whole(SortMethod method) {
    Measurement result = in_place([&] {
      if (ours_.values.size() == 0) return kernels::sort(stream_, ours_.keys.view(), {}, method);
      kernels::sort_pairs(stream_, ours_.keys.view(), ours_.values.view(), {}, method);
    });
    result.method = method == SortMethod::two_phase ? "two phases" : "many pivots";
    if constexpr (built_with_cuda) {
      if (stream_.device().is_gpu()) {
        result.peer = {"CUB merge sort", cub_merge_seconds()};
        const double radix = cub_radix_seconds();
        result.figure = {"radix_seconds", radix, std::format("CUB radix sort {:.3g} ms", radix * 1e3)};
      }
    }
    if (!result.peer) result.peer = {"std::sort", std_sort_seconds({0, size()})};
    return checked(result);
  }

  /// The lengths are spread evenly from half the mean to one and a half times it.
  Measurement segmented(int mean) {
    std::vector<Index> offsets{0};
    while (offsets.back() < size()) {
      const auto length = static_cast<Index>(mean / 2 + random_bits(offsets.size()) % mean);
      offsets.push_back(std::min(size(), offsets.back() + length));
    }
    const Buffer<Index> on_device(stream_, offsets);
    Measurement result = in_place([&] { kernels::sort_segments(stream_, ours_.keys.view(), on_device.view()); });
    if constexpr (built_with_cuda) {
      if (stream_.device().is_gpu()) result.peer = {"CUB segmented sort", cub_segmented_seconds(offsets)};
    }
    if (!result.peer) result.peer = {"std::sort", std_sort_seconds(offsets)};
    return checked(result);
  }

  /// The keys of `count` ranks about the median.
  Measurement selection(Index count) {
    const Index first = (size() - count) / 2;
    const Span<Key> selected(ours_.keys.data(), count);
    Measurement result{median_seconds(stream_, [&] { kernels::select(stream_, input_.keys.view(), first, selected); })};
    result.floor_seconds = static_cast<double>(bytes()) / machine_.bytes_per_second;
    if constexpr (built_with_cuda) {
      if (stream_.device().is_gpu()) result.peer = {"CUB radix sort", cub_radix_seconds()};
    }
    if (!result.peer) result.peer = {"std::nth_element", std_select_seconds(first, count)};
    require_same(selected, {peers_.keys.data() + first, count});
    return result;
  }

 private:
  struct Pairs {
    Buffer<Key> keys, values;
  };

  Pairs pairs(const SortInput& input) {
    return {{stream_, input.size(), unset}, {stream_, input.has_values ? input.size() : 0, unset}};
  }
  [[nodiscard]] Index size() const { return input_.keys.size(); }
  [[nodiscard]] Index bytes() const { return (size() + input_.values.size()) * Index{sizeof(Key)}; }

  double seconds_on_copy(Pairs& copy, const std::function<void()>& work) {
    return median_seconds(stream_, work, [&] {
      stream_.copy(copy.keys.data(), input_.keys.data(), size() * Index{sizeof(Key)});
      stream_.copy(copy.values.data(), input_.values.data(), input_.values.size() * Index{sizeof(Key)});
    });
  }

  Measurement in_place(const std::function<void()>& work) {
    return {.seconds = seconds_on_copy(ours_, work),
            .floor_seconds = 2 * static_cast<double>(bytes()) / machine_.bytes_per_second};
  }

  /// Its workspace is allocated beforehand.
  double cub_seconds(const std::function<Index(Span<char>)>& sort) {
    Buffer<char> workspace(stream_, sort({}), unset);
    return seconds_on_copy(peers_, [&] { sort(workspace.view()); });
  }

  double cub_merge_seconds() {
    return cub_seconds([&](Span<char> space) {
      return CubSorts<Key>::merge(stream_, space, peers_.keys.view(), peers_.values.view());
    });
  }

  double cub_radix_seconds() {
    return cub_seconds([&](Span<char> space) {
      return CubSorts<Key>::radix(stream_, space, input_.keys.view(), input_.values.view(), peers_.keys.view(),
                                  peers_.values.view());
    });
  }

  double cub_segmented_seconds(const std::vector<Index>& offsets) {
    const Buffer<int> narrow(stream_, std::vector<int>(offsets.begin(), offsets.end()));
    return cub_seconds([&](Span<char> space) {
      return CubSorts<Key>::segmented(stream_, space, input_.keys.view(), narrow.view(), peers_.keys.view());
    });
  }

  double std_sort_seconds(const std::vector<Index>& offsets) {
    Key* const keys = peers_.keys.data();
    if (input_.values.size() == 0) {
      return seconds_on_copy(peers_, [&] {
        for (const auto [begin, end] : std::views::pairwise(offsets)) std::sort(keys + begin, keys + end);
      });
    }
    std::vector<std::pair<Key, Key>> together(size());
    const auto fill = [&] {
      for (Index i = 0; i < size(); ++i) together[i] = {input_.keys.data()[i], input_.values.data()[i]};
    };
    const double seconds = median_seconds(stream_, [&] { std::sort(together.begin(), together.end()); }, fill);
    for (Index i = 0; i < size(); ++i) std::tie(keys[i], peers_.values.data()[i]) = together[i];
    return seconds;
  }

  double std_select_seconds(Index first, Index count) {
    Key* const keys = peers_.keys.data();
    return seconds_on_copy(peers_, [&] {
      std::nth_element(keys, keys + first, keys + size());
      std::nth_element(keys + first, keys + first + count, keys + size());
      std::sort(keys + first, keys + first + count);
    });
  }

  void require_same(Span<const Key> ours, Span<const Key> peers) {
    Buffer<int> found(stream_, 1);
    for_each(stream_, ours.size(), FindDifference<Key>{ours, peers, found.data()});
    if (to_host(found)[0] != 0) throw std::runtime_error("The result differs from the peer's.");
  }

  Measurement checked(const Measurement& result) {
    require_same(ours_.keys.view(), peers_.keys.view());
    require_same(ours_.values.view(), peers_.values.view());
    return result;
  }

  Machine machine_;
  Stream stream_;
  Pairs input_, ours_, peers_;
};

template <class Key>
void add_sort_cases(std::vector<Case>& cases, bool on_gpu) {
  const auto add = [&](const char* name, const SortInput& input, const std::string& detail, auto measure) {
    const std::string type = std::format("u{}", 8 * sizeof(Key));
    const std::string label =
        std::format("{} 2^{} {}", input.has_values ? type + "+" + type : type, input.log_size, detail);
    cases.push_back({name, label, [=](const Machine& machine) -> std::optional<Measurement> {
                       // Three copies, and as much again for the workspaces.
                       const Index bytes = 6 * input.size() * Index{sizeof(Key)} * (input.has_values ? 2 : 1);
                       if (bytes > machine.device.free_bytes()) return {};
                       SortTrial<Key> trial(machine, input);
                       return measure(trial);
                     }});
  };
  const auto add_whole = [&](const char* name, const SortInput& input, SortMethod method) {
    add(name, input, distribution_names[static_cast<int>(input.distribution)],
        [=](SortTrial<Key>& trial) { return trial.whole(method); });
  };

  for (const bool has_values : {false, true}) {
    for (int log_size = 20; log_size <= (on_gpu ? 28 : 20); log_size += 2) {
      for (int distribution = 0; distribution < std::ssize(distribution_names); ++distribution) {
        const SortInput input{log_size, has_values, static_cast<Distribution>(distribution)};
        if (on_gpu || !has_values || distribution == 0) add_whole("sort", input, SortMethod::many_pivots);
        if (on_gpu && !has_values && log_size == 24) add_whole("sort-two-phase", input, SortMethod::two_phase);
      }
    }
  }
  if (!on_gpu) add_whole("sort", {23}, SortMethod::many_pivots);
  const SortInput large{on_gpu ? 26 : 20};
  for (const int mean : {32, 100, 1000, 100'000}) {
    add(mean <= 1000 ? "sort-segmented" : "sort-long-segments", large, std::format("near {}", mean),
        [=](SortTrial<Key>& trial) { return trial.segmented(mean); });
  }
  add("sort-select", large, "1000 at the median", [](SortTrial<Key>& trial) { return trial.selection(1000); });
}

}  // namespace

std::vector<Case> sort_cases(const Device& device) {
  std::vector<Case> cases;
  add_sort_cases<std::uint32_t>(cases, device.is_gpu());
  add_sort_cases<std::uint64_t>(cases, device.is_gpu());
  return cases;
}

}  // namespace fieldfare::bench
