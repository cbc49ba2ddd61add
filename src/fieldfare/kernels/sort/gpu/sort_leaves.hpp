#pragma once

#include "fieldfare/kernels/sort/gpu/merge_runs.hpp"
#include "fieldfare/kernels/sort/gpu/team_sort.hpp"
#include "fieldfare/kernels/sort/gpu/work_lists.hpp"

namespace fieldfare::kernels::sorting {

/// The final kernel. A block sorts the pieces of a batch on the chip, and writes them home.
template <class Order>
struct SortLeaves {
  using Arrays = typename Order::Arrays;
  using Sort = TeamSort<Order>;
  static constexpr int threads = team_threads, blocks_per_multiprocessor = team_blocks;
  static constexpr int height = Sort::height;
  struct Shared {
    typename Sort::Shared sort;
    int first_columns[threads];
    int starts[threads + 1];
    int sum_partials[threads / warp_size], max_partials[threads / warp_size];
  };

  /// A thread's part in a batch.
  struct Role {
    Team team;
    int start;  ///< Of its piece within the batch.
    int widest;
  };

  Order order;
  std::array<Arrays, 3> places;
  int leaf_size;
  const Batch* batches;
  const int* batch_count;  ///< If null, there is `only_batch`.
  Batch only_batch;

  FF_DEVICE void operator()() const {
    await_earlier_kernel();
    const int count = batch_count != nullptr ? *batch_count : 1;
    FF_ROLLED for (int i = block_index(); i < count; i += block_count()) {
      finish(batch_count != nullptr ? batches[i] : only_batch);
    }
  }

  /// A piece is too large for the chip only if the last pass had bad luck.
  FF_DEVICE void finish(const Batch& batch) const {
    const auto at = [&](Place place) { return places[static_cast<int>(place)] + batch.items.begin; };
    if (batch.is_sorted) return copy(at(batch.place), at(Place::home), batch.items.size());
    sort_in_block<threads>(order, at(batch.place), at(Place::home), at(Place::scratch), batch.items.size(), leaf_size,
                           [&](Arrays from, Arrays to, int size) {
                             sort(batch.pieces > 1 ? role_among(batch) : role_alone(size), from, to);
                           });
  }

  FF_DEVICE static void copy(Arrays from, Arrays to, Index size) {
    constexpr Index at_once = 4;
    FF_ROLLED for (Index first = thread_index(); first < size; first += at_once * threads) {
      typename Arrays::Item items[at_once];
      FF_UNROLL for (Index i = 0; i < at_once; ++i) items[i] = from.load(least(first + i * threads, size - 1));
      FF_UNROLL for (Index i = 0; i < at_once; ++i) to.store(first + i * threads, items[i], first + i * threads < size);
    }
  }

  FF_DEVICE static Role role_alone(int size) { return {Sort::only_team(size), 0, divide_up(size, height)}; }

  FF_DEVICE static Role role_among(const Batch& batch) {
    auto& shared = shared_as<Shared>();
    const int thread = thread_index();
    int width = 0;
    if (thread < batch.pieces) {
      const Index begin = batch.offsets[thread], end = batch.offsets[thread + 1];
      width = divide_up(static_cast<int>(end - begin), height);
      shared.starts[thread + 1] = static_cast<int>(end - batch.items.begin);
    }
    if (thread == 0) shared.starts[0] = 0;
    const auto [first_column, columns] = block_scan<threads>(width, shared.sum_partials);
    shared.first_columns[thread] = first_column;
    const int widest = block_max<threads>(width, shared.max_partials, [](int a, int b) { return larger(a, b); });
    if (thread >= columns) return {{}, 0, widest};
    int piece = 0;
    for (int beyond = batch.pieces; beyond - piece > 1;) {
      const int middle = (piece + beyond) >> 1;
      if (shared.first_columns[middle] <= thread) {
        piece = middle;
      } else {
        beyond = middle;
      }
    }
    const int start = shared.starts[piece], size = shared.starts[piece + 1] - start;
    return {{thread - shared.first_columns[piece], divide_up(size, height), size}, start, widest};
  }

  FF_DEVICE void sort(const Role& role, Arrays from, Arrays to) const {
    Sort sort(order, shared_as<Shared>().sort, role.team);
    const Arrays piece = from + role.start;
    sort.run(role.widest, [&](unsigned i) { return order.load(piece, i); }, [&] { return order.load(from, 0); });

    // A warp writes its columns one after another, so that the writes coalesce however short the pieces are.
    const int start = role.start + role.team.rank * height;
    const unsigned own_span = smaller(role.team.size + role.start - start, height) << 16 | start;
    const unsigned row = lane_index() % height, least_span = (row + 1) << 16;
    FF_UNROLL for (int step = 0; step < height; ++step) {
      const int lane = step * (warp_size / height) + lane_index() / height;
      const unsigned span = shuffle(own_span, lane);
      const auto item = sort.sorted(warp_index() * warp_size + lane, row);
      order.store(to, (span & 0xffff) + row, item, span >= least_span);
    }
  }
};

}  // namespace fieldfare::kernels::sorting
