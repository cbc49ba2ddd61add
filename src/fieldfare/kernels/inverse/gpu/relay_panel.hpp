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
    int pivot_row;
  };

  FF_DEVICE static Shared& shared() { return *reinterpret_cast<Shared*>(shared_memory()); }
  FF_DEVICE Letter* box(const Part& strip, int step, int letter) const {
    return reinterpret_cast<Letter*>(panel.multipliers_of(step) + strip.row_in(0)) + letter * warp_size;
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
      const bool is_own = ThreadBid::id(strip.find_pivot(shared().bids, warps, slot)) == thread_index();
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
    mail.pivot_row = poll(panel.pivot_rows + step);
    return mail;
  }

  FF_DEVICE static bool is_complete(const Mail& mail) {
    bool complete = mail.pivot_row >= 0;
    FF_UNROLL for (const Letter& letter : mail.letters) complete &= has_arrived(letter);
    return ballot(!complete) == 0;
  }

  FF_DEVICE void follow(Part& strip, int first, int end) const {
    if (first == end) return;
    Mail mail = ask(strip, first);
    FF_ROLLED for (int step = first; step < end; ++step) {
      while (!is_complete(mail)) mail = ask(strip, step);
      const auto place = Part::place_of(mail.pivot_row - panel.first_row);
      T multipliers[rows];
      memcpy(multipliers, mail.letters, sizeof multipliers);
      if (step + 1 < end) mail = ask(strip, step + 1);  // It travels during this step.
      const auto& pivot_row = share_pivot_row(strip, step, false, place.thread == thread_index(), place.slot);
      strip.follow(multipliers, pivot_row);
      strip.record_lower_inverse(step, pivot_row, 0);
    }
  }
};

/// Narrower strips would spend their time handing over.
inline constexpr int most_letters = 8;

}  // namespace fieldfare::kernels::inversion
