// What the batch kernels share: a group of lanes keeps some whole columns of a small matrix in its registers.
// Pivot rows stay where they are, and are divided by their pivots only at the end.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/inverse/batch.hpp"

namespace fieldfare::kernels::inversion {

/// The steps taken on one matrix, in shared memory.
template <class T, int kOrder>
struct StepRecord {
  T reciprocals[kOrder];   ///< Of the pivots, by step.
  int pivot_rows[kOrder];  ///< By step.
  int steps[kOrder];       ///< By row.
};

/// Of a group of `kLanes` lanes, for all of them.
template <int kLanes>
FF_DEVICE unsigned group_max(unsigned value) {
  if constexpr (kLanes == warp_size) {
    return warp_max(value);
  } else {
    FF_UNROLL for (int mask = 1; mask < kLanes; mask *= 2) value = higher_bid(value, shuffle_xor(value, mask));
    return value;
  }
}

/// The largest of `kCount` sums across the lanes of a group. While there are several, a lane hands half of them to its
/// partner and takes over the other half, which needs far fewer shuffles than a sum at a time.
template <int kLanes, int kCount, class Real>
FF_DEVICE Real largest_sum(const Real (&terms)[kCount]) {
  if constexpr (kLanes == 1) {
    return terms[0];
  } else if constexpr (kCount == 1) {
    return largest_sum<kLanes / 2, 1, Real>({terms[0] + shuffle_xor(terms[0], kLanes / 2)});
  } else {
    const bool upper = (thread_index() & kLanes / 2) != 0;
    Real halves[kCount / 2];
    FF_UNROLL for (int i = 0; i < kCount / 2; ++i) {
      const Real low = terms[i], high = terms[i + kCount / 2];
      halves[i] = (upper ? high : low) + shuffle_xor(upper ? low : high, kLanes / 2);
    }
    const Real largest = largest_sum<kLanes / 2>(halves);
    return larger_norm(largest, shuffle_xor(largest, kLanes / 2));
  }
}

/// One lane's part. Its slot s holds row `s * kLanes + lane`. Beyond the matrix there are zeros.
template <class T, int kLanes, int kRows, int kColumns>
class Tile {
  static_assert(kColumns <= kLanes && (kRows == 1 || kLanes == warp_size));

 public:
  static constexpr int order = kLanes * kRows;
  using Record = StepRecord<T, order>;
  using Item = typename Batch<T>::Item;
  /// Of each of a tile's steps, by row.
  using Multipliers = T[kColumns][order];

  FF_DEVICE void load(const Item& item, int first) {
    FF_UNROLL for (int s = 0; s < kRows; ++s) {
      const T* row = item.matrix + Index{first} * item.leading + row_in(s);
      const int columns = row_in(s) < item.order ? item.order - first : 0;
      FF_UNROLL for (int c = 0; c < kColumns; ++c) entries_[s][c] = c < columns ? row[Index{c} * item.leading] : T{};
    }
    turns_ = 0;
  }

  /// To and from `kColumns` columns of `order` entries. They were parked after so many `turns` of their own.
  FF_DEVICE void park(T* room) const {
    FF_UNROLL for (int c = 0; c < kColumns; ++c) {
      FF_UNROLL for (int s = 0; s < kRows; ++s) room[c * order + row_in(s)] = entries_[s][c];
    }
  }
  FF_DEVICE void resume(const T* room, int turns) {
    FF_UNROLL for (int c = 0; c < kColumns; ++c) {
      FF_UNROLL for (int s = 0; s < kRows; ++s) entries_[s][c] = room[c * order + row_in(s)];
    }
    turns_ = turns;
  }

  FF_DEVICE RealOf<T> norm() const {
    RealOf<T> sums[kColumns];
    FF_UNROLL for (int c = 0; c < kColumns; ++c) {
      sums[c] = magnitude(entries_[0][c]);
      FF_UNROLL for (int s = 1; s < kRows; ++s) sums[c] += magnitude(entries_[s][c]);
    }
    return largest_sum<kLanes>(sums);
  }

  /// Takes the steps of its own first `count` columns. A step beyond the matrix changes nothing but pads the record.
  /// The columns rotate so that the next is always first: then no register is indexed by a variable.
  FF_DEVICE void lead(int first, int count, int matrix_order, Record& record, Multipliers* for_followers) {
    FF_ROLLED for (turns_ = 0; turns_ < count; ++turns_) {
      const int step = first + turns_, pivot = find_pivot();
      T pivot_row[kColumns], multipliers[kRows];
      fetch_row<0, 1>(pivot, pivot_row);
      const T scale = reciprocal(step < matrix_order ? pivot_row[0] : from_real<T>(1));
      fetch_row<1, kColumns>(pivot, pivot_row);
      if (lane() == 0) {
        record.reciprocals[step] = scale;
        record.pivot_rows[step] = pivot;
        record.steps[pivot] = step;
      }
      FF_UNROLL for (int s = 0; s < kRows; ++s) {
        const bool is_pivot = row_in(s) == pivot;
        multipliers[s] = is_pivot ? T{} : entries_[s][0] * -scale;
        if (for_followers != nullptr) (*for_followers)[turns_][row_in(s)] = multipliers[s];
        FF_UNROLL for (int c = 1; c < kColumns; ++c) {
          entries_[s][c - 1] = multiply_add(multipliers[s], pivot_row[c], entries_[s][c]);
        }
        entries_[s][kColumns - 1] = is_pivot ? from_real<T>(1) : multipliers[s];
      }
      retire(pivot);
    }
  }

  /// Takes the steps that another tile led.
  FF_DEVICE void follow(int first, int count, const Record& record, const Multipliers& multipliers) {
    FF_ROLLED for (int turn = 0; turn < count; ++turn) {
      const int pivot = uniform(record.pivot_rows[first + turn]);
      T own[kRows], pivot_row[kColumns];
      FF_UNROLL for (int s = 0; s < kRows; ++s) own[s] = multipliers[turn][row_in(s)];
      fetch_row<0, kColumns>(pivot, pivot_row);
      FF_UNROLL for (int c = 0; c < kColumns; ++c) {
        FF_UNROLL for (int s = 0; s < kRows; ++s) entries_[s][c] = multiply_add(own[s], pivot_row[c], entries_[s][c]);
      }
      retire(pivot);
    }
  }

  /// The first step without a pivot, or -1.
  FF_DEVICE static int singular_pivot(const Record& record, int matrix_order) {
    unsigned countdown = 0;
    FF_UNROLL for (int s = kRows - 1; s >= 0; --s) {
      if (row_in(s) < matrix_order && !is_usable(record.reciprocals[row_in(s)])) countdown = order - row_in(s);
    }
    countdown = group_max<kLanes>(countdown);
    return countdown == 0 ? -1 : order - static_cast<int>(countdown);
  }

  /// Divides each row by its pivot, and stores it as the row of its step. A step's column belongs to its pivot row.
  FF_DEVICE void store(const Item& item, int first, const Record& record, bool singular) {
    if (singular) return store_nans(item, first);
    T* rows[kRows];
    unsigned columns[kRows];
    FF_UNROLL for (int s = 0; s < kRows; ++s) {
      const bool inside = row_in(s) < item.order;
      const int step = inside ? record.steps[row_in(s)] : 0;
      const T scale = inside ? record.reciprocals[step] : T{};
      FF_UNROLL for (int c = 0; c < kColumns; ++c) entries_[s][c] = entries_[s][c] * scale;
      rows[s] = item.inverse + step;
      columns[s] = inside ? item.order - first : 0;
    }
    FF_UNROLL for (int c = 0; c < kColumns; ++c) {
      const unsigned turn = static_cast<unsigned>(c + turns_) % kColumns;
      const int column = record.pivot_rows[first + turn];
      FF_UNROLL for (int s = 0; s < kRows; ++s) {
        T* target = rows[s] + Index{column} * item.leading;
        if (turn < columns[s]) *target = entries_[s][c];
      }
    }
  }

 private:
  using RowBid = Bid<8>;

  FF_DEVICE static int lane() { return static_cast<unsigned>(thread_index()) % kLanes; }
  FF_DEVICE static int row_in(int slot) { return slot * kLanes + lane(); }

  FF_DEVICE static void store_nans(const Item& item, int first) {
    FF_ROLLED for (Index column = first; column < smaller(first + kColumns, item.order); ++column) {
      FF_ROLLED for (int row = lane(); row < item.order; row += kLanes) {
        item.inverse[column * item.leading + row] = not_a_number<T>();
      }
    }
  }

  FF_DEVICE int find_pivot() const {
    unsigned best = 0;
    FF_UNROLL for (int s = 0; s < kRows; ++s) {
      best = higher_bid(best, RowBid::of(entries_[s][0], (used_ >> s & 1) == 0, row_in(s)));
    }
    return RowBid::id(group_max<kLanes>(best));
  }

  FF_DEVICE void retire(unsigned row) {
    if (row % kLanes == static_cast<unsigned>(lane())) used_ |= 1U << row / kLanes;
  }

  /// Some columns of a row, from whichever lane and slot has it.
  template <int kFrom, int kTo, int kSlot = 0, int kSlots = kRows>
  FF_DEVICE void fetch_row(unsigned row, T (&values)[kColumns]) const {
    if constexpr (kSlots == 1) {
      const int source = kLanes == warp_size ? row : (thread_index() & ~(kLanes - 1)) + row;
      FF_UNROLL for (int c = kFrom; c < kTo; ++c) values[c] = shuffle(entries_[kSlot][c], source);
      if constexpr (kRows > 1) keep_branch<kSlot>();
    } else if ((row / kLanes & kSlots / 2) == 0) {
      fetch_row<kFrom, kTo, kSlot, kSlots / 2>(row, values);
    } else {
      fetch_row<kFrom, kTo, kSlot + kSlots / 2, kSlots / 2>(row, values);
    }
  }

  T entries_[kRows][kColumns];
  unsigned used_ = 0;  ///< A bit for each slot that has been a pivot row.
  int turns_ = 0;
};

}  // namespace fieldfare::kernels::inversion
