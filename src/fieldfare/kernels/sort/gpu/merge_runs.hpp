// What bounds the worst case: a range that partitioning has failed to make small is merge-sorted by one block.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/sort/orders.hpp"
#include "fieldfare/kernels/sort/pivots.hpp"

namespace fieldfare::kernels::sorting {

/// Writes items `first` to `last` of the merge of the runs from 0 to `middle` and from there to `end`.
template <class Order, class Arrays>
FF_DEVICE void merge_slice(const Order& order, Arrays from, Arrays to, Index middle, Index end, Index first,
                           Index last) {
  Index a = first > end - middle ? first - (end - middle) : 0;
  for (Index beyond = least(first, middle); a < beyond;) {
    const Index probe = (a + beyond) / 2;
    if (order(order.load(from, middle + first - 1 - probe), order.load(from, probe))) {
      beyond = probe;
    } else {
      a = probe + 1;
    }
  }
  FF_ROLLED for (Index i = first, b = middle + first - a; i < last; ++i) {
    const bool takes_b = a == middle || (b < end && order(order.load(from, b), order.load(from, a)));
    to.store(i, from.load(takes_b ? b++ : a++));
  }
}

/// Merges sorted runs of `run` items, back and forth between the arrays.
template <int kThreads, class Order, class Arrays>
FF_DEVICE void merge_runs(const Order& order, Arrays from, Arrays to, Index size, Index run) {
  constexpr Index slice = 8;
  FF_ROLLED for (; run < size; run *= 2) {
    FF_ROLLED for (Index pair = 0; pair < size; pair += 2 * run) {
      const Index end = least(2 * run, size - pair);
      FF_ROLLED for (Index first = thread_index() * slice; first < end; first += kThreads * slice) {
        merge_slice(order, from + pair, to + pair, least(run, end), end, first, least(first + slice, end));
      }
    }
    const Arrays merged = to;
    to = from;
    from = merged;
    sync_block();
  }
}

/// Sorts the items at `from` into `home`. `sort_run(from, to, size)` sorts up to `run` of them on the chip, and
/// `scratch` is needed only for more than that.
template <int kThreads, class Order, class Arrays, class SortRun>
FF_DEVICE void sort_in_block(const Order& order, Arrays from, Arrays home, Arrays scratch, Index size, int run,
                             const SortRun& sort_run) {
  const bool starts_home = size <= run || ceil_log2(divide_up<Index>(size, run)) % 2 == 0;
  const Arrays runs = starts_home ? home : scratch;
  FF_ROLLED for (Index done = 0; done < size; done += run) {
    sort_run(from + done, runs + done, static_cast<int>(least(run, size - done)));
    sync_block();
  }
  merge_runs<kThreads>(order, runs, starts_home ? scratch : home, size, run);
}

}  // namespace fieldfare::kernels::sorting
