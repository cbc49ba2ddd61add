// A panel whose blocks each keep a few whole columns. The block with the step's column leads: it finds the pivot on its
// own, and posts the multipliers. The others follow, so the next block is ready to lead soon after the last one ends.
#pragma once

#include "fieldfare/kernels/inverse/gpu/strip.hpp"

namespace fieldfare::kernels::inversion {

/// A thread has `kLetters` letters' worth of each column. All blocks are resident, and the multipliers start empty.
template <class T, int kLetters>
struct RelayPanel {
  static constexpr int threads = panel_threads, blocks_per_multiprocessor = 1;
  static constexpr int rows = kLetters * sizeof(Letter) / sizeof(T), columns = smaller(16, 32 / kLetters);
  using Part = Strip<T, rows, columns>;

  struct Shared {
    typename Part::Row pivot_rows[2];  ///< By the step's parity: a follower has only one barrier a step.
    unsigned bids[threads / warp_size];
  };

  Panel<T> panel;
  int warps;

  FF_DEVICE void operator()() const {
    if (thread_index() >= warps * warp_size) return;
    const int own = panel.first + block_index() * columns;
    Part strip(panel, panel.first_row, own);
    FF_ROLLED for (int half = 0; half < 2; ++half) {
      follow(strip, half == 0 ? panel.first : own + columns, half == 0 ? own : panel.end());
      if (half == 0) lead(strip, own);
    }
    strip.store();
  }

 private:
  struct Mail {
    Letter letters[kLetters];
    int notice;
  };
  /// A notice tells one warp the slot and lane of the pivot row, or that it has none. With one box for all warps of all
  /// blocks, they would queue at one slice of the L2 cache.
  static constexpr int no_pivot = rows * warp_size, notice_bytes = 128;
  static_assert(threads / warp_size * notice_bytes <= notice_rows * int{sizeof(T)} && Part::warp_rows <= idle_rows);

  FF_DEVICE static int lane_of(int thread) { return thread & (warp_size - 1); }
  FF_DEVICE static Shared& shared() { return *reinterpret_cast<Shared*>(shared_memory()); }
  FF_DEVICE Letter* box(const Part& strip, int step, int letter) const {
    return reinterpret_cast<Letter*>(panel.multipliers_of(step) + strip.row_in(0)) + Index{letter} * warp_size;
  }
  FF_DEVICE int* notice_box(int step) const {
    int* boxes = reinterpret_cast<int*>(panel.multipliers_of(step + 1) - notice_rows);
    return boxes + static_cast<unsigned>(thread_index()) / warp_size * (notice_bytes / sizeof(int));
  }

  /// Takes the pivot row out of its thread, for all to read.
  FF_DEVICE const typename Part::Row& share_pivot_row(Part& strip, int step, bool leads, bool is_own, int slot) const {
    auto& pivot_row = shared().pivot_rows[step & 1];
    if (is_own) strip.take_row(slot, leads, pivot_row);
    sync_warps(warps);
    return pivot_row;
  }

  FF_DEVICE void lead(Part& strip, int first) const {
    FF_ROLLED for (int step = first; step < first + columns; ++step) {
      int slot = 0;
      const int owner = ThreadBid::id(strip.find_pivot(shared().bids, warps, slot));
      const bool is_own = owner == thread_index();
      if (lane_of(owner) == lane_of(thread_index()))
        post(notice_box(step), is_own ? slot * warp_size + lane_of(owner) : no_pivot);
      const auto& pivot_row = share_pivot_row(strip, step, true, is_own, slot);
      const T scale = reciprocal(pivot_row[0]);
      T multipliers[rows];
      strip.find_multipliers(scale, multipliers);
      FF_UNROLL for (int i = 0; i < kLetters; ++i) post(box(strip, step, i), seal(multipliers + i * Part::run_rows));
      if (is_own) strip.record_step(step, strip.row_in(slot), scale);
      strip.lead(multipliers, pivot_row);
      strip.record_lower_inverse(step, pivot_row, step - first);
    }
  }

  FF_DEVICE Mail ask(const Part& strip, int step) const {
    Mail mail;
    FF_UNROLL for (int i = 0; i < kLetters; ++i) mail.letters[i] = poll(box(strip, step, i));
    mail.notice = poll(notice_box(step));
    return mail;
  }

  FF_DEVICE static bool is_complete(const Mail& mail) {
    bool complete = mail.notice >= 0;
    FF_UNROLL for (const Letter& letter : mail.letters) complete &= has_arrived(letter);
    return ballot(!complete) == 0;
  }

  FF_DEVICE void follow(Part& strip, int first, int end) const {
    if (first == end) return;
    Mail mail = ask(strip, first);
    FF_ROLLED for (int step = first; step < end; ++step) {
      while (!is_complete(mail)) mail = ask(strip, step);
      const bool is_own = mail.notice != no_pivot && lane_of(mail.notice) == lane_of(thread_index());
      const int slot = static_cast<unsigned>(mail.notice) / warp_size;
      T multipliers[rows];
      memcpy(multipliers, mail.letters, sizeof multipliers);
      if (step + 1 < end) mail = ask(strip, step + 1);  // It travels during this step.
      const auto& pivot_row = share_pivot_row(strip, step, false, is_own, slot);
      strip.follow(multipliers, pivot_row);
      strip.record_lower_inverse(step, pivot_row, 0);
    }
  }
};

/// Narrower strips would spend their time handing over.
inline constexpr int most_letters = 8;

}  // namespace fieldfare::kernels::inversion
