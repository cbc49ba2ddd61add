// Sorting on the chip. A thread holds a column of items in registers, and a team of neighbouring threads, of any
// width, sorts one sequence. A block holds as many teams as fit, so the work follows the number of items and not the
// next power of two.
//
// Each thread sorts its column by a network, and then runs of columns are merged in pairs. The two runs lie in shared
// memory as one sequence that rises and then falls. A thread searches for the window of it that is left once the
// threads before it have taken their items. The lesser ends of that window are its own items, in bitonic order, and
// another network sorts them. Threads read and write along rows, so there are no bank conflicts outside the search.
#pragma once

#include <bit>

#include "fieldfare/kernels/sort/gpu/block.hpp"
#include "fieldfare/kernels/sort/networks.hpp"

namespace fieldfare::kernels::sorting {

/// The most columns whose items fit the 64 KiB of the oldest cards.
inline constexpr int team_threads = 448;
inline constexpr int team_blocks = 2;

/// A column takes up to 32 registers.
constexpr int column_height(int item_bytes) { return static_cast<int>(std::bit_floor(128U / item_bytes)); }

struct Team {
  int rank = 0;   ///< Of this thread.
  int width = 0;  ///< In threads. Zero for a thread that has no team.
  int size = 0;   ///< In items.
};

template <class Order>
class TeamSort {
 public:
  using Item = typename Order::Item;
  static constexpr int height = column_height(sizeof(Item));

  struct Shared {
    Item cells[height * (team_threads + 1)];
    Item partials[team_threads / warp_size];
  };

  FF_DEVICE TeamSort(const Order& order, Shared& shared, Team team) : order_(order), shared_(shared), team_(team) {}

  /// A team of the block's first threads.
  FF_DEVICE static Team only_team(int size) {
    const int width = divide_up(size, height);
    return thread_index() < width ? Team{thread_index(), width, size} : Team{};
  }

  /// Sorts the items `item_at(i)` of each team. All threads of the block call this, with the width of its widest
  /// team, and with `any_item`, which gives one of the block's items. Afterwards a warp may read its own `sorted`.
  template <class ItemAt, class AnyItem>
  FF_DEVICE void run(int widest, const ItemAt& item_at, const AnyItem& any_item) {
    load(item_at, any_item);
    if (team_.width > 0) apply_network<sorting_network>(order_, column_);
    FF_ROLLED for (int run = 1; run < widest; run *= 2) merge(run);
    if (team_.width > 0) {
      FF_UNROLL for (int row = 0; row < height; ++row) sorted(thread_index(), row) = column_[row];
    }
    sync_warp();
  }

  /// The rows are skewed, so that columns too can be read without bank conflicts.
  FF_DEVICE Item& sorted(int thread, int row) const { return shared_.cells[row * (team_threads + 1) + thread]; }

 private:
  static constexpr int pitch = team_threads, item_bytes = sizeof(Item);

  /// Cells that are left over get an item that none comes after.
  template <class ItemAt, class AnyItem>
  FF_DEVICE void load(const ItemAt& item_at, const AnyItem& any_item) {
    Item filler = Item::all_ones();
    if constexpr (!Order::ends_in_ones) filler = any_item();
    FF_UNROLL for (int row = 0; row < height; ++row) {
      const int i = row * team_.width + team_.rank;
      column_[row] = filler;
      if (i < team_.size) column_[row] = item_at(i);
    }
    if constexpr (!Order::ends_in_ones) {
      const auto greater = [&](const Item& a, const Item& b) { return later(order_, a, b); };
      FF_UNROLL for (const Item& item : column_) filler = greater(filler, item);
      filler = block_max<team_threads>(filler, shared_.partials, greater);
      FF_UNROLL for (int row = 0; row < height; ++row) {
        column_[row] = choose(row * team_.width + team_.rank < team_.size, column_[row], filler);
      }
    }
  }

  FF_DEVICE void merge(int run) {
    const int own = thread_index(), first = own - (team_.rank & (2 * run - 1)), middle = first + run;
    const int last = smaller(middle + run, own - team_.rank + team_.width);
    const bool has_partner = middle < last;
    if (has_partner) {
      const bool falls = own >= middle;
      const unsigned top = settled((falls ? middle + last - 1 - own + (height - 1) * pitch : own) * item_bytes);
      const unsigned step = settled((falls ? -pitch : pitch) * item_bytes);
      FF_UNROLL for (int row = 0; row < height; ++row) at_byte(shared_.cells, top + row * step) = column_[row];
    }
    sync_block();
    if (has_partner) {
      const int window = last - own;
      take_ends(window, find_window(window, larger(first, middle - window), smaller(middle, own)));
    }
    sync_block();
    if (has_partner) apply_network<bitonic_network>(order_, column_);
  }

  struct Cell {
    int column, row;
  };

  /// Where the window of so many columns that holds the greatest items starts, between columns `low` and `high`.
  FF_DEVICE Cell find_window(int window, int low, const int high) const {
    const Item* const columns = shared_.cells;
    const auto lies_before = [&](const Item* cell) { return !order_(cell[window], cell[0]); };
    for (int beyond = high; low < beyond;) {
      const int column = (low + beyond) >> 1;
      if (lies_before(columns + (height - 1) * pitch + column)) {
        low = column + 1;
      } else {
        beyond = column;
      }
    }
    int row = 0;
    if (low < high) {
      FF_UNROLL for (int step = height / 2; step > 0; step /= 2) {
        if (lies_before(columns + low + (row + step - 1) * pitch)) row += step;
      }
    }
    return {low, row};
  }

  FF_DEVICE void take_ends(int window, Cell start) {
    const unsigned near = settled(start.column * item_bytes), next = settled(near + item_bytes);
    const unsigned across = settled((window - 1) * item_bytes);
    FF_UNROLL for (int row = 0; row < height; ++row) {
      const unsigned end = settled(row < start.row ? next : near);
      Item* const cells = shared_.cells + row * pitch;
      column_[row] = earlier(order_, at_byte(cells, end), at_byte(cells, end + across));
    }
  }

  const Order& order_;
  Shared& shared_;
  Team team_;
  Item column_[height];
};

}  // namespace fieldfare::kernels::sorting
