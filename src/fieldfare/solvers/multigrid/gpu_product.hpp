// A GPU's schedule for the product of two sparse matrices. Groups of lanes find each row's columns by hashing in shared
// memory, where the order of arrival cannot matter. Then a thread for each entry sums its terms in registers.
#pragma once

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/solvers/multigrid/product.hpp"

namespace fieldfare::solvers::multigrid {

/// The distinct columns that a group of lanes has met, in shared memory.
class ColumnSet {
 public:
  /// For each lane. The slots outnumber the list and the lanes together, so a probe always ends.
  static constexpr int slot_shift = 3, listed = 6, words = (1 << slot_shift) + listed + 1;

  FF_DEVICE ColumnSet(int* memory, RowLanes lanes)
      : lanes_(lanes), slots_(memory), list_(memory + slot_count()), tail_(list_ + capacity()) {}

  [[nodiscard]] FF_DEVICE int capacity() const { return listed << lanes_.shift; }
  /// Above the capacity, the list is incomplete.
  [[nodiscard]] FF_DEVICE int size() const { return atomic_load(tail_[0]); }
  [[nodiscard]] FF_DEVICE int operator[](int i) const { return list_[i]; }
  /// A word for the group's own use.
  [[nodiscard]] FF_DEVICE int& note() const { return tail_[1]; }

  FF_DEVICE void clear(int lane) const {
    for (int slot = lane; slot < slot_count(); slot += lanes_.count()) slots_[slot] = vacant;
    if (lane == 0) tail_[0] = 0;
  }

  /// False if the set has overflowed. That lane must then insert no more.
  [[nodiscard]] FF_DEVICE bool insert(int column) const {
    unsigned slot = static_cast<unsigned>(column) * 0x9e3779b1U >> (32 - slot_shift - lanes_.shift);
    for (;; slot = (slot + 1) & (slot_count() - 1)) {
      const int held = atomic_compare_swap(slots_[slot], vacant, column);
      if (held == column) return true;
      if (held == vacant) break;
    }
    const int place = atomic_add(tail_[0], 1);
    if (place < capacity()) list_[place] = column;
    return place < capacity();
  }

  /// How many of the first `count` in the list are smaller.
  [[nodiscard]] FF_DEVICE int rank(int column, int count) const {
    int smaller_ones = 0;
    for (int i = 0; i < count; ++i) smaller_ones += list_[i] < column ? 1 : 0;
    return smaller_ones;
  }

 private:
  static constexpr int vacant = -1;

  [[nodiscard]] FF_DEVICE int slot_count() const { return lanes_.count() << slot_shift; }

  RowLanes lanes_;
  int* slots_;
  int* list_;
  int* tail_;
};

/// Counts each row's columns or, given room for them, lists them. A row that overflows its set is taken in windows of
/// columns, one after another.
struct FindColumns {
  static constexpr int threads = 128;
  static constexpr int blocks_per_multiprocessor = 12;
  static constexpr int shared_bytes = threads * ColumnSet::words * int{sizeof(int)};

  MatrixView a, b;
  RowLanes lanes;  ///< Two or more.
  Index* starts;   ///< The counts go here.
  int* columns = nullptr;
  int* rows = nullptr;

  FF_DEVICE void operator()() const {
    const Index item = Index{block_index()} * threads + thread_index();
    const Index row = lanes.row(item);
    const int lane = lanes.lane(item);
    const ColumnSet set(reinterpret_cast<int*>(shared_memory()) + Index{thread_index() - lane} * ColumnSet::words,
                        lanes);
    const bool has_row = row < a.shape.block_rows;
    const int end = has_row ? static_cast<int>(b.shape.block_columns) : 0;
    Index found = 0;
    for (int low = 0, high = end; ballot(low < end) != 0;) {
      set.clear(lane);
      sync_warp();
      if (low < end) gather(set, row, lane, low, high);
      sync_warp();
      const int count = set.size();
      const bool overflowed = count > set.capacity();
      if (overflowed) {
        note_median(set, lane);
      } else if (columns != nullptr && count > 0) {
        write(set, count, row, lane, starts[row] + found);
      }
      sync_warp();
      if (overflowed) {
        high = set.note();
      } else {
        found += count;
        low = high;
        high = end;
      }
    }
    if (columns == nullptr && has_row && lane == 0) starts[row] = found;
  }

  FF_DEVICE void gather(const ColumnSet& set, Index row, int lane, int low, int high) const {
    const Index end = a.starts[row + 1];
    for (Index entry = a.starts[row] + lane; entry < end; entry += lanes.count()) {
      const int inner = a.columns[entry];
      const Index last = b.starts[inner + 1];
      for (Index term = b.starts[inner]; term < last; ++term) {
        const int column = b.columns[term];
        if (column >= high) break;
        if (column >= low && !set.insert(column)) return;
      }
    }
  }

  FF_DEVICE void note_median(const ColumnSet& set, int lane) const {
    for (int i = lane; i < set.capacity(); i += lanes.count()) {
      if (set.rank(set[i], set.capacity()) == set.capacity() / 2) set.note() = set[i];
    }
  }

  FF_DEVICE void write(const ColumnSet& set, int count, Index row, int lane, Index first) const {
    for (int i = lane; i < count; i += lanes.count()) {
      columns[first + set.rank(set[i], count)] = set[i];
      rows[first + i] = static_cast<int>(row);
    }
  }
};

/// Neighbouring threads are in the same row, so they read the same rows of both factors.
template <int kRows, int kInner, int kColumns>
struct SumTerms {
  MatrixView a, b;
  const int* rows;
  const int* columns;
  double* values;

  FF_HD void operator()(Index item) const {
    const int column = columns[item];
    const Index end = a.starts[rows[item] + 1];
    Block<kRows, kColumns> sum{};
    for (Index entry = a.starts[rows[item]]; entry < end; ++entry) {
      const Index term = b.find(a.columns[entry], column);
      if (term < 0) continue;
      add_product<kRows, kInner, kColumns>(sum.values, a.values.data() + entry * kRows * kInner,
                                           b.values.data() + term * kInner * kColumns);
    }
    sum.put(values, item);
  }
};

/// As `product`. There is a lane for about each entry in a row of A.
template <class Launcher>
std::optional<Matrix> product_on_gpu(Stream& stream, const Launcher& launch, MatrixView a, MatrixView b,
                                     Index most_entries) {
  const Index rows = a.shape.block_rows;
  RowLanes lanes{2};
  while (lanes.count() < warp_size && lanes.items(rows) < a.entries()) ++lanes.shift;
  const LaunchShape shape{static_cast<int>(divide_up<Index>(lanes.items(rows), FindColumns::threads)),
                          FindColumns::shared_bytes};

  Matrix c{{rows, b.shape.block_columns, {a.shape.block.rows, b.shape.block.columns}}, {stream, rows + 1, unset}};
  launch(stream, shape, FindColumns{a, b, lanes, c.starts.data()});
  const Index entries = scan_to_total(stream, c.starts.view());
  if (entries > most_entries) return std::nullopt;

  c.columns = {stream, entries, unset};
  c.values = {stream, entries * c.shape.block.size(), unset};
  if (entries == 0) return c;
  Buffer<int> entry_rows(stream, entries, unset);
  launch(stream, shape, FindColumns{a, b, lanes, c.starts.data(), c.columns.data(), entry_rows.data()});
  with_product_shape(a.shape.block, b.shape.block, [&]<int kRows, int kInner, int kColumns> {
    for_each(stream, entries,
             SumTerms<kRows, kInner, kColumns>{a, b, entry_rows.data(), c.columns.data(), c.values.data()});
  });
  return c;
}

}  // namespace fieldfare::solvers::multigrid
