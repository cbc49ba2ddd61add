// What the panel kernels share: a block keeps a strip of the panel in its registers and takes steps on it.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/inverse/panel.hpp"

namespace fieldfare::kernels::inversion {

/// Few, with many registers each: every warp repeats the bookkeeping of a step.
inline constexpr int panel_threads = 256;
using ThreadBid = Bid<8>;

/// Numbers that move together, sixteen bytes at a time if there are that many.
template <class T, int kCount>
struct alignas(smaller(16, kCount * sizeof(T))) Run {
  T values[kCount];

  FF_HD T& operator[](int i) { return values[i]; }
  FF_HD const T& operator[](int i) const { return values[i]; }
};

// Blocks hand numbers to one another in boxes that are used once. An empty box has all bits set, which is a NaN.
inline constexpr Letter empty_letter{{~0U, ~0U, ~0U, ~0U}};
FF_DEVICE bool has_arrived(const Letter& letter) { return letter.words[3] != ~0U; }

/// Takes sixteen bytes. If they could pass for an empty box, they become another NaN.
FF_DEVICE Letter seal(const void* numbers) {
  Letter letter;
  memcpy(&letter, numbers, sizeof letter);
  letter.words[3] = letter.words[3] < ~1U ? letter.words[3] : ~1U;
  return letter;
}

/// One thread's part of a strip: `kRows` rows, each in a slot.
template <class T, int kRows, int kColumns>
class Strip {
 public:
  using Row = Run<T, kColumns>;
  /// A thread's rows come in runs that fill a letter, and the lanes of a warp take runs in turn.
  static constexpr int run_rows = smaller(kRows, sizeof(Letter) / sizeof(T));
  static constexpr int warp_rows = warp_size * kRows;

  FF_DEVICE Strip(const Panel<T>& panel, int first_row, int first_column)
      : panel_(panel), first_column_(first_column), own_row_(first_row + offset_of(thread_index())) {
    // Without branches, so that all loads travel together. Slots beyond the matrix repeat its last row.
    unsigned steps[kRows];
    FF_UNROLL for (int slot = 0; slot < kRows; ++slot) {
      const int row = smaller(row_in(slot), panel.end_row - 1);
      rows_[slot] = *home(row);
      steps[slot] = poll(panel.steps + row);  // Other blocks may already be recording this panel's steps.
    }
    FF_UNROLL for (int slot = 0; slot < kRows; ++slot) {
      const bool is_free = row_in(slot) < panel.end_row && steps[slot] >= static_cast<unsigned>(panel.first);
      free_ |= unsigned{is_free} << slot;
    }
  }

  FF_DEVICE void store() const {
    FF_UNROLL for (int slot = 0; slot < kRows; ++slot) {
      if (row_in(slot) < panel_.end_row) *home(row_in(slot)) = rows_[slot];
    }
  }

  FF_DEVICE int row_in(int slot) const { return own_row_ + slot / run_rows * run_rows * warp_size + slot % run_rows; }

  /// The block's best bid for the pivot of the first column, with its thread as the identity. `slot` gets this thread's
  /// best slot. `bids` is shared, with room for every warp.
  FF_DEVICE unsigned find_pivot(unsigned* bids, int warps, int& slot) const {
    unsigned best = 0;
    FF_UNROLL for (int s = 0; s < kRows; ++s) best = higher_bid(best, ThreadBid::of(rows_[s][0], free_ >> s & 1, s));
    slot = ThreadBid::id(best);
    const unsigned thread = thread_index();
    const int lane = static_cast<int>(thread % warp_size);
    best = warp_max(ThreadBid::with_id(best, thread_index()));
    if (lane == 0) bids[thread / warp_size] = best;
    sync_warps(warps);
    return warp_max(lane < warps ? bids[lane] : 0);
  }

  /// Finds the slot by halving, because registers cannot be indexed.
  template <int kFirst = 0, int kCount = kRows, class Use>
  FF_DEVICE void use_row(int slot, Use use) {
    if constexpr (kCount == 1) {
      use(rows_[kFirst]);
      keep_branch<kFirst>();
    } else if ((slot & kCount / 2) == 0) {
      use_row<kFirst, kCount / 2>(slot, use);
    } else {
      use_row<kFirst + kCount / 2, kCount / 2>(slot, use);
    }
  }

  /// Takes a row of this thread out as the pivot row. It leaves zeros, which the step then fills; but -1 as the pivot
  /// if the strip `leads`, so that the row's multiplier comes out like any other.
  FF_DEVICE void take_row(int slot, bool leads, Row& taken) {
    use_row(slot, [&](Row& row) {
      taken = row;
      row = Row{from_real<T>(leads ? -1 : 0)};
    });
    free_ &= ~(1U << slot);
  }

  /// Of a step on the first column, given the pivot's reciprocal.
  FF_DEVICE void find_multipliers(T scale, T (&multipliers)[kRows]) const {
    FF_UNROLL for (int s = 0; s < kRows; ++s) multipliers[s] = rows_[s][0] * -scale;
  }

  /// A step on some other strip's column.
  FF_DEVICE void follow(const T (&multipliers)[kRows], const Row& pivot_row) {
    FF_UNROLL for (int c = 0; c < kColumns; ++c) {
      FF_UNROLL for (int s = 0; s < kRows; ++s) rows_[s][c] = multiply_add(multipliers[s], pivot_row[c], rows_[s][c]);
    }
  }

  /// A step on the first column. The columns rotate, so that the next is first: a loop of such steps indexes no
  /// register by a variable, and ends with the columns where they began.
  FF_DEVICE void lead(const T (&multipliers)[kRows], const Row& pivot_row) {
    FF_UNROLL for (int c = 1; c < kColumns; ++c) {
      FF_UNROLL for (int s = 0; s < kRows; ++s) {
        rows_[s][c - 1] = multiply_add(multipliers[s], pivot_row[c], rows_[s][c]);
      }
    }
    FF_UNROLL for (int s = 0; s < kRows; ++s) rows_[s][kColumns - 1] = multipliers[s];
  }

  /// A pivot row, left of its pivot, is a row of L^-1. The columns have rotated `turns` times.
  FF_DEVICE void record_lower_inverse(int step, const Row& pivot_row, int turns) const {
    if (thread_index() >= kColumns) return;
    const int column = first_column_ + ((thread_index() + turns) & (kColumns - 1));
    *panel_.lower_inverse_at(step, column) = column < step ? pivot_row[thread_index()] : from_real<T>(column == step);
  }

  FF_DEVICE void record_step(int step, int row, T reciprocal) const {
    panel_.pivot_rows[step] = row;
    post(panel_.steps + row, step);
    panel_.reciprocals[step] = reciprocal;
  }

 private:
  FF_DEVICE static int offset_of(unsigned thread) {
    return thread / warp_size * warp_rows + thread % warp_size * run_rows;
  }
  FF_DEVICE Row* home(int row) const {
    return reinterpret_cast<Row*>(panel_.matrix + row * panel_.leading + first_column_);
  }

  const Panel<T>& panel_;
  int first_column_;
  int own_row_;
  unsigned free_ = 0;  ///< A bit for each slot.
  Row rows_[kRows];
};

}  // namespace fieldfare::kernels::inversion
