// A panel too tall for one block to keep a column. Each block keeps some rows of it. At each step all post their best
// row, and all pick the same pivot from those: one exchange a column.
#pragma once

#include "fieldfare/kernels/inverse/gpu/strip.hpp"

namespace fieldfare::kernels::inversion {

/// All blocks are resident, and the boxes start empty.
template <class T>
struct TallPanel {
  static constexpr int threads = panel_threads, blocks_per_multiprocessor = 1;
  static constexpr int rows = sizeof(T) == 4 ? 4 : 2, columns = sizeof(T) == 16 ? 16 : 32;
  using Part = Strip<T, rows, columns>;

  struct Offer {
    typename Part::Row row;
    Letter label;  ///< The bid, with the block as its identity.
  };
  static constexpr int offer_letters = sizeof(Offer) / sizeof(Letter);

  /// The offers of all blocks follow it.
  struct Shared {
    Offer draft;
    unsigned bids[threads / warp_size];
  };
  static constexpr int shared_bytes(int blocks) { return sizeof(Shared) + blocks * sizeof(Offer); }

  Panel<T> panel;
  int warps;
  Letter* boxes;  ///< An offer for each step and block.

  FF_DEVICE void operator()() const {
    if (thread_index() >= warps * warp_size) return;
    Part strip(panel, panel.first_row + block_index() * warps * Part::warp_rows, panel.first);
    FF_ROLLED for (int turn = 0; turn < columns; ++turn) {
      const int step = panel.first + turn;
      Letter* step_boxes = boxes + Index{turn} * block_count() * offer_letters;
      int slot = 0;
      const unsigned bid = strip.find_pivot(shared().bids, warps, slot);
      const bool offers = ThreadBid::id(bid) == thread_index();
      if (offers) draft_offer(strip, slot, bid);
      if (ballot(offers) != 0) post_offer(step_boxes + Index{block_index()} * offer_letters);
      const int winner = collect_offers(step_boxes);
      const Offer& offer = all_offers()[winner];
      const bool is_own = offers && winner == block_index();
      const T scale = reciprocal(offer.row[0]);
      if (is_own) {
        typename Part::Row taken;
        strip.take_row(slot, true, taken);
        strip.record_step(step, strip.row_in(slot), scale);
      }
      T multipliers[rows];
      strip.find_multipliers(scale, multipliers);
      FF_UNROLL for (int s = 0; s < rows; ++s) panel.multipliers_of(step)[strip.row_in(s)] = multipliers[s];
      if (block_index() == 0) strip.record_lower_inverse(step, offer.row, turn);
      strip.lead(multipliers, offer.row);
    }
    strip.store();
  }

 private:
  FF_DEVICE static Shared& shared() { return *reinterpret_cast<Shared*>(shared_memory()); }
  FF_DEVICE static Offer* all_offers() { return reinterpret_cast<Offer*>(&shared() + 1); }

  FF_DEVICE static void draft_offer(Part& strip, int slot, unsigned bid) {
    strip.use_row(slot, [](const auto& row) { shared().draft.row = row; });
    shared().draft.label = {{ThreadBid::with_id(bid, block_index())}};
  }

  /// By the whole warp that drafted it, in one store.
  FF_DEVICE static void post_offer(Letter* box) {
    sync_warp();
    const unsigned lane = static_cast<unsigned>(thread_index()) % warp_size;
    if (lane < offer_letters) post(box + lane, seal(reinterpret_cast<const Letter*>(&shared().draft) + lane));
  }

  /// Brings all offers into shared memory, and gives the block of the best.
  FF_DEVICE int collect_offers(const Letter* step_boxes) const {
    sync_warp();  // A lane that polls must not hold up one that posts.
    constexpr int together = 3;
    const int count = block_count() * offer_letters, stride = warps * warp_size;
    for (int first = thread_index(); first < count; first += together * stride) {
      Letter letters[together];
      for (bool complete = false; !complete;) {
        FF_UNROLL for (int i = 0; i < together; ++i) {
          letters[i] = first + i * stride < count ? poll(&step_boxes[first + i * stride]) : Letter{};
        }
        complete = true;
        FF_UNROLL for (const Letter& letter : letters) complete &= has_arrived(letter);
      }
      FF_UNROLL for (int i = 0; i < together; ++i) {
        if (first + i * stride < count) reinterpret_cast<Letter*>(all_offers())[first + i * stride] = letters[i];
      }
    }
    sync_warp();
    sync_warps(warps);
    unsigned best = 0;
    FF_ROLLED for (int block = thread_index() % warp_size; block < block_count(); block += warp_size) {
      best = higher_bid(best, all_offers()[block].label.words[0]);
    }
    return ThreadBid::id(warp_max(best));
  }
};

}  // namespace fieldfare::kernels::inversion
