// Quicksort on one thread, without branches that depend on the items.
#pragma once

#include <algorithm>

#include "fieldfare/kernels/sort/networks.hpp"
#include "fieldfare/kernels/sort/pivots.hpp"

namespace fieldfare::kernels::sorting {

inline constexpr int cpu_network_size = 16;

/// `sorting_network`, for up to `cpu_network_size` items.
const Network& tabulated_network(Index width);

/// Lomuto's scheme, which moves every item so as not to branch. Gives how many go first.
template <class Item, class GoesFirst>
Index partition(Item* items, Index size, const GoesFirst& goes_first) {
  Index split = 0;
  FF_ALWAYS_UNROLL for (Index i = 0; i < size; ++i) {
    const Item item = items[i];
    items[i] = items[split];
    items[split] = item;
    split += goes_first(item);
  }
  return split;
}

template <class Order, class Item>
void quicksort(const Order& order, Item* items, Index size, int splits_left) {
  for (; size > cpu_network_size; --splits_left) {
    if (splits_left == 0) {
      std::make_heap(items, items + size, order);
      return std::sort_heap(items, items + size, order);
    }
    const Item pivot = median_of_three(order, [&](Index i) { return items[i]; }, size);
    Index done = partition(items, size, [&](const Item& item) { return order(item, pivot); });
    if (done > 0) {
      quicksort(order, items, done, splits_left - 1);
    } else {  // The pivot is the least item, as it soon is where many are equal. Its copies are finished.
      done = partition(items, size, [&](const Item& item) { return !order(pivot, item); });
    }
    items += done;
    size -= done;
  }
  const Network& network = tabulated_network(size);
  for (int step = 0, steps = network.size; step < steps; ++step) {
    compare_exchange(order, items[network.low[step]], items[network.high[step]]);
  }
}

template <class Order, class Item>
void quicksort(const Order& order, Item* items, Index size) {
  quicksort(order, items, size, most_splits(ceil_log2(size)));
}

}  // namespace fieldfare::kernels::sorting
