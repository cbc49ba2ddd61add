// Batcher's networks, for items that lie in registers.
#pragma once

#include <utility>

#include "fieldfare/kernels/sort/orders.hpp"

namespace fieldfare::kernels::sorting {

inline constexpr int widest_network = 32;

struct Network {
  int size = 0;
  std::uint8_t low[191] = {}, high[191] = {};  ///< The widest has that many comparators.

  constexpr void add(int a, int b) {
    low[size] = a;
    high[size++] = b;
  }
};

/// The odd-even merge sort of any number of items.
constexpr Network sorting_network(int width) {
  Network network;
  for (int run = 1; run < width; run *= 2) {
    for (int distance = run; distance > 0; distance /= 2) {
      for (int i = 0; i + distance < width; ++i) {
        const bool leads = (i / distance % 2 == 0) == (distance == run);
        if (leads && i / (2 * run) == (i + distance) / (2 * run)) network.add(i, i + distance);
      }
    }
  }
  return network;
}

/// Sorts a power of two of items that rise and then fall, or any rotation of such.
constexpr Network bitonic_network(int width) {
  Network network;
  for (int distance = width / 2; distance > 0; distance /= 2) {
    for (int i = 0; i < width; ++i) {
      if ((i & distance) == 0) network.add(i, i + distance);
    }
  }
  return network;
}

template <int kLow, int kHigh, class Order, class Item>
FF_HD void apply_comparator(const Order& order, Item* items) {
  compare_exchange(order, items[kLow], items[kHigh]);
}

template <Network (*kMake)(int), int kWidth, class Order, class Item, int... kStep>
FF_HD void apply_steps(const Order& order, Item* items, std::integer_sequence<int, kStep...> /*steps*/) {
  constexpr Network network = kMake(kWidth);
  (apply_comparator<network.low[kStep], network.high[kStep]>(order, items), ...);
}

template <Network (*kMake)(int), class Order, class Item, int kWidth>
FF_HD void apply_network(const Order& order, Item (&items)[kWidth]) {
  apply_steps<kMake, kWidth>(order, items, std::make_integer_sequence<int, kMake(kWidth).size>{});
}

}  // namespace fieldfare::kernels::sorting
