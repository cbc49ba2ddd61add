// From the library's calls to the many-pivot sort. `make_plan(size, longest)` stands for `plan_for`, so that tests can
// reach every path with few items.
#pragma once

#include "fieldfare/kernels/sort/gpu/many_pivots.hpp"
#include "fieldfare/kernels/sort/segments.hpp"

namespace fieldfare::kernels::sorting {

struct SurveySegments {
  static constexpr int threads = 512, blocks_per_multiprocessor = 2;
  struct Shared {
    Index partials[threads / warp_size];
  };

  Span<const Index> offsets;
  Index size;
  Index* longest_of_block;

  FF_DEVICE void operator()() const {
    const Index own =
        longest_segment(offsets, size, Index{block_index()} * threads + thread_index(), Index{block_count()} * threads);
    const Index longest =
        block_max<threads>(own, shared_as<Shared>().partials, [](Index a, Index b) { return a > b ? a : b; });
    if (thread_index() == 0) longest_of_block[block_index()] = longest;
  }
};

/// Waits for the stream.
template <class Launcher>
Index survey_segments(Stream& stream, const Launcher& launcher, Span<const Index> offsets, Index size) {
  const Index blocks = least(divide_up<Index>(offsets.size(), SurveySegments::threads),
                             Index{SurveySegments::blocks_per_multiprocessor} * launcher.limits.multiprocessors);
  Buffer<Index> longest(stream, blocks, unset);
  launcher(stream, {.blocks = static_cast<int>(blocks), .shared_bytes = sizeof(SurveySegments::Shared)},
           SurveySegments{offsets, size, longest.data()});
  const std::vector<Index> lengths = to_host(longest);
  return *std::max_element(lengths.begin(), lengths.end());
}

template <class Order, class Launcher, class MakePlan>
void sort_on_gpu(Stream& stream, const Launcher& launcher, const MakePlan& make_plan, const Order& order,
                 typename Order::Arrays items, Index size) {
  ManyPivots(stream, launcher, order, make_plan(size, size), items, items, size, {0, size}).sort();
}

template <class Order, class Launcher, class MakePlan>
void sort_segments_on_gpu(Stream& stream, const Launcher& launcher, const MakePlan& make_plan, const Order& order,
                          typename Order::Arrays items, Index size, Span<const Index> offsets) {
  const Index longest = survey_segments(stream, launcher, offsets, size);
  require_valid_segments(longest, size);
  if (longest < 2) return;
  ManyPivots(stream, launcher, order, make_plan(size, longest), items, items, size, {0, size}).sort_segments(offsets);
}

template <class Order, class Launcher, class MakePlan>
void select_on_gpu(Stream& stream, const Launcher& launcher, const MakePlan& make_plan, const Order& order,
                   typename Order::Arrays items, Index size, Interval ranks, typename Order::Arrays selected) {
  using Arrays = typename Order::Arrays;
  Arrays sorted;
  const Workspace workspace(stream, [&](Workspace& space) { sorted = space.take_arrays<Arrays>(size); });
  ManyPivots(stream, launcher, order, make_plan(size, size), items, sorted, size, ranks).sort();
  const Arrays wanted = sorted + ranks.begin;
  stream.copy(selected.keys, wanted.keys, ranks.size() * Arrays::key_bytes);
  stream.copy(selected.values, wanted.values, ranks.size() * Arrays::value_bytes);
}

}  // namespace fieldfare::kernels::sorting
