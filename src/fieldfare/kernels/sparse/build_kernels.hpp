// From CSR to the layout of layout.hpp, in the order in which build.cpp runs them.
#pragma once

#include "fieldfare/device/atomics.hpp"
#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/kernels/sparse/layout.hpp"

namespace fieldfare::kernels::sparse {

/// Whether three rows of a scalar matrix fail to be one row of whole 3 x 3 blocks.
struct BreaksBlocks {
  const Index* starts;
  const int* columns;

  FF_HD int operator()(Index block_row) const {
    const Index* own = starts + 3 * block_row;
    const Index length = own[1] - own[0];
    if (length % 3 != 0 || own[2] - own[1] != length || own[3] - own[2] != length) return 1;
    for (Index entry = own[0]; entry < own[1]; entry += 3) {
      const int first = columns[entry];
      if (first % 3 != 0) return 1;
      // Columns rise, so the middle one follows from its neighbours.
      for (Index at = entry; at < own[3]; at += length) {
        if (columns[at] != first || columns[at + 2] != first + 2) return 1;
      }
    }
    return 0;
  }
};

/// What is wanted of an entry. The CSR columns may be gone by the time that its value is.
enum class Wanted { column, first_value };

/// A CSR pattern, read as blocks of `side` x `side`: its own blocks are cut up, or its scalars are grouped.
struct Source {
  struct Row {
    Index begin;        ///< In the CSR entries.
    Index first_value;  ///< Of its first block.
    Index pitch;        ///< From one row of a block to the next, in the values.
    int length;
  };

  const Index* starts;
  const int* columns;
  BlockShape block;
  int side;
  BlockShape cuts;  ///< The parts of each CSR block.

  [[nodiscard]] FF_HD bool grouped() const { return block.rows < side; }

  [[nodiscard]] FF_HD Row row(int i) const {
    if (grouped()) {
      const Index begin = starts[3 * Index{i}];
      const Index pitch = starts[3 * Index{i} + 1] - begin;
      return {begin, begin, pitch, static_cast<int>(pitch / 3)};
    }
    const int whole = cuts.rows == 1 ? i : i / cuts.rows;
    const Index begin = starts[whole];
    return {begin, begin * block.size() + Index{i - whole * cuts.rows} * side * block.columns, block.columns,
            static_cast<int>(starts[whole + 1] - begin) * cuts.columns};
  }

  /// Visits `count` entries of the row, `stride` apart. Each case has a loop of its own, for a CPU's sake.
  template <Wanted kWanted, class Visit>
  FF_HD void walk(const Row& row, int first, int stride, int count, Visit visit) const {
    constexpr bool column = kWanted == Wanted::column;
    const int* own = column ? columns + row.begin : nullptr;
    const Index area = block.size();
    const Index end = first + Index{count} * stride;
    if (grouped()) {
      for (Index k = first; k < end; k += stride) visit(column ? own[3 * k] / 3 : row.first_value + 3 * k);
    } else if (cuts.columns == 1) {
      for (Index k = first; k < end; k += stride) visit(column ? own[k] : row.first_value + k * area);
    } else {
      for (Index k = first; k < end; k += stride) {
        const int whole = static_cast<int>(k) / cuts.columns;
        const Index part = static_cast<int>(k) % cuts.columns;
        visit(column ? Index{own[whole]} * cuts.columns + part : row.first_value + whole * area + part * side);
      }
    }
  }
};

/// Decides the slices of a window.
struct Dealer {
  Source source;
  SliceRule rule;
  Index rows;
  SortedRow* sorted_rows;

  [[nodiscard]] FF_HD int rows_in(Index window) const {
    const Index left = rows - window * window_rows;
    return left < window_rows ? static_cast<int>(left) : window_rows;
  }

  /// By counting, which is stable, so rows of one length stay neighbours.
  FF_HD void sort(Index window) const {
    const int base = static_cast<int>(window * window_rows);
    const int count = rows_in(window);
    std::uint8_t lengths[window_rows];
    std::uint16_t places[SortedRow::long_row + 1] = {};
    int longest = 0;
    for (int i = 0; i < count; ++i) {
      const int length = smaller(source.row(base + i).length, SortedRow::long_row);
      lengths[i] = static_cast<std::uint8_t>(length);
      ++places[length];
      longest = larger(longest, length);
    }
    for (int length = longest, before = 0; length >= 0; --length) {
      before += places[length];
      places[length] = static_cast<std::uint16_t>(before - places[length]);
    }
    for (int i = 0; i < count; ++i)
      sorted_rows[base + places[lengths[i]]++] = {static_cast<std::uint8_t>(i), lengths[i]};
  }

  /// Calls take(slice, piece, size) for each, where the size is in multiples of the width.
  template <class Take>
  FF_HD void deal(Index window, Take take) const {
    const int base = static_cast<int>(window * window_rows);
    const int end = base + rows_in(window);
    for (int first = base; first < end;) {
      Slice slice = open(first, end);
      if (sorted_rows[first].length < SortedRow::long_row) {
        take(slice, 0, size_of(slice));
      } else {
        const Index steps = divide_up<Index>(source.row(base + sorted_rows[first].row).length, rule.width);
        for (int piece = 0, left = static_cast<int>(steps); left > 0; ++piece, left -= piece_steps) {
          slice.steps = static_cast<std::uint8_t>(smaller(left, piece_steps));
          if (steps > piece_steps) slice.part = piece == 0 ? Part::first_piece : Part::later_piece;
          take(slice, piece, slice.steps);
        }
      }
      first += slice.rows;
    }
  }

  /// The first row, which is the longest, decides the lanes.
  [[nodiscard]] FF_HD Slice open(int first, int end) const {
    const int length = sorted_rows[first].length;
    int bits = 0;
    while (1 << bits < rule.width && (length > rule.steps << bits || length == SortedRow::long_row)) ++bits;
    int count = smaller(rule.width >> bits, end - first);
    // An empty row has no column of its own to pad with, and another's would pass on a NaN.
    while (length > 0 && sorted_rows[first + count - 1].length == 0) --count;
    return {0,
            -1,
            first,
            static_cast<std::uint8_t>(count),
            static_cast<std::uint8_t>(bits),
            static_cast<std::uint8_t>((length + (1 << bits) - 1) >> bits),
            Part::whole_rows};
  }

  [[nodiscard]] FF_HD int size_of(const Slice& slice) const {
    if (rule.padded) return slice.steps;
    int steps = 0;
    for (int i = 0; i < slice.rows; ++i) steps += slice.steps_of(sorted_rows[slice.first_row + i]);
    return divide_up(steps << slice.lane_bits, rule.width);
  }
};

struct MeasureWindow {
  Dealer dealer;
  Index* slice_counts;
  Index* sizes;
  int* has_pieces;

  FF_HD void operator()(Index window) const {
    dealer.sort(window);
    Index count = 0;
    Index total = 0;
    dealer.deal(window, [&](const Slice& slice, int /*piece*/, int size) FF_INLINED {
      ++count;
      total += size;
      if (slice.part == Part::first_piece) atomic_max(*has_pieces, 1);
    });
    slice_counts[window] = count;
    sizes[window] = total;
  }
};

/// What is added to a code is a multiple of the page size, so never this.
inline constexpr unsigned no_page = 1;

struct WriteSlices {
  Dealer dealer;
  const Index* window_slices;
  const Index* window_starts;
  Slice* slices;
  int* pieces;
  unsigned* pages;

  FF_HD void operator()(Index window) const {
    Index next = window_slices[window];
    Index start = window_starts[window];
    dealer.deal(window, [&](Slice slice, int piece, int size) FF_INLINED {
      slice.start = static_cast<int>(start);
      start += size;
      pieces[next] = piece;
      slices[next++] = slice;
    });
    for (int page = 0; page < window_pages; ++page) pages[window * window_pages + page] = no_page;
  }
};

/// One lane of one slice, as it steps through its entries.
struct LaneWalk {
  struct Step {
    int start;     ///< Within the slice.
    int lanes;     ///< That it stores.
    Index pitch;   ///< Of the CSR row.
    bool padding;  ///< It repeats the row's last entry, whose value is then to be zero.
  };

  Source source;
  SliceRule rule;
  const SortedRow* sorted_rows;
  const Slice* slices;
  const int* pieces;
  int width_bits;  ///< The width is 2 to this power.

  [[nodiscard]] FF_HD int lane_of(Index item) const { return static_cast<int>(item) & (rule.width - 1); }
  [[nodiscard]] FF_HD Index slice_of(Index item) const { return item >> width_bits; }

  /// Calls visit(step, wanted) for each step.
  template <Wanted kWanted, class Visit>
  FF_HD void each_step(Index item, const Slice& slice, Visit visit) const {
    const int lane = lane_of(item);
    const int rank = lane >> slice.lane_bits;
    const bool idle = rank >= slice.rows;
    if (slice.steps == 0 || (idle && !rule.padded)) return;
    const SortedRow* rows = sorted_rows + slice.first_row;
    const SortedRow own = rows[idle ? 0 : rank];
    const Source::Row row = source.row(slice.window() * window_rows + own.row);
    const int stride = 1 << slice.lane_bits;
    const int skipped = pieces[slice_of(item)] * piece_steps * rule.width;
    const int steps = rule.padded ? slice.steps : slice.steps_of(own);
    const int turn = lane & (stride - 1);
    const int filled = (smaller(row.length - skipped, steps * stride) - turn + stride - 1) >> slice.lane_bits;
    const auto take_steps = [&](auto lanes_of_next) FF_INLINED {
      int start = 0;
      const auto take = [&](int first, int count, bool padding) FF_INLINED {
        source.walk<kWanted>(row, first, stride, count, [&](Index wanted) FF_INLINED {
          const int lanes = lanes_of_next();
          visit(Step{start, lanes, row.pitch, padding}, wanted);
          start += lanes;
        });
      };
      take(skipped + turn, filled, false);
      for (int step = filled; step < steps; ++step) take(row.length - 1, 1, true);
    };
    if (rule.padded) return take_steps([]() FF_INLINED { return cpu_lanes; });
    int step = 0;
    int alive = slice.rows;
    take_steps([&]() FF_INLINED {
      while (slice.steps_of(rows[alive - 1]) <= step) --alive;
      ++step;
      return alive << slice.lane_bits;
    });
  }
};

/// Enters the lane's pages in its window's table, or finds that the table is full. Which slot a page gets is left to a
/// race, but no result depends on it.
struct WriteCodes {
  static constexpr Index grain = 256;

  LaneWalk walk;
  unsigned* pages;
  std::uint16_t* codes;
  const Index* window_starts;
  Index* far_sizes;  ///< Zero, but for far windows.

  FF_HD void operator()(Index item) const {
    const Slice slice = walk.slices[walk.slice_of(item)];
    const Index window = slice.window();
    std::uint16_t* own = codes + Index{slice.start} * walk.rule.width + walk.lane_of(item);
    if (atomic_load(far_sizes[window]) != 0) return;
    unsigned* table = pages + window * window_pages;
    Index page = -1;
    unsigned added = 0;
    walk.each_step<Wanted::column>(item, slice, [&](LaneWalk::Step step, Index column) FF_INLINED {
      if (column >> page_bits != page && added != no_page) {
        page = column >> page_bits;
        added = enter(table, static_cast<unsigned>(page));
      }
      own[step.start] = static_cast<std::uint16_t>(column - added);
    });
    if (added == no_page) atomic_max(far_sizes[window], window_starts[window + 1] - window_starts[window]);
  }

  FF_HD static unsigned enter(unsigned* table, unsigned page) {
    constexpr unsigned golden_ratio = 0x9e3779b9;
    const unsigned home = page * golden_ratio >> (16 + page_bits);
    for (unsigned probe = 0; probe < window_pages; ++probe) {
      const unsigned slot = (home + probe) % window_pages;
      const unsigned added = (page - slot) << page_bits;
      unsigned found = atomic_load(table[slot]);
      if (found == no_page) found = atomic_compare_swap(table[slot], no_page, added);
      if (found == added || found == no_page) return added;
    }
    return no_page;
  }
};

struct MarkFarSlice {
  static constexpr Index grain = 4096;

  Slice* slices;
  const Index* window_starts;
  const Index* far_starts;

  FF_HD void operator()(Index i) const {
    const Index window = slices[i].window();
    if (far_starts[window + 1] == far_starts[window]) return;
    slices[i].far_start = static_cast<int>(far_starts[window] + slices[i].start - window_starts[window]);
  }
};

struct WriteFarColumns {
  static constexpr Index grain = 256;

  LaneWalk walk;
  std::uint16_t* codes;
  std::uint16_t* high_halves;

  FF_HD void operator()(Index item) const {
    const Slice slice = walk.slices[walk.slice_of(item)];
    if (slice.far_start < 0) return;
    walk.each_step<Wanted::column>(item, slice, [&](LaneWalk::Step step, Index column) FF_INLINED {
      const Index at = step.start + walk.lane_of(item);
      codes[Index{slice.start} * walk.rule.width + at] = static_cast<std::uint16_t>(column);
      high_halves[Index{slice.far_start} * walk.rule.width + at] = static_cast<std::uint16_t>(column >> 16);
    });
  }
};

template <class T, class From, int kSide>
struct WriteValues {
  static constexpr Index grain = 256;

  LaneWalk walk;
  const From* from;
  double scale;  ///< Used where the types differ.
  T* values;

  FF_HD void operator()(Index item) const {
    const Slice slice = walk.slices[walk.slice_of(item)];
    T* own = values + Index{slice.start} * walk.rule.width * kSide * kSide + walk.lane_of(item);
    walk.each_step<Wanted::first_value>(item, slice, [&](LaneWalk::Step step, Index first) FF_INLINED {
      T* to = own + Index{step.start} * kSide * kSide;
      FF_ALWAYS_UNROLL for (Index i = 0; i < kSide; ++i) {
        FF_ALWAYS_UNROLL for (Index j = 0; j < kSide; ++j) {
          to[(i * kSide + j) * step.lanes] = step.padding ? T{} : convert(from[first + i * step.pitch + j]);
        }
      }
    });
  }

  [[nodiscard]] FF_HD T convert(From value) const {
    if constexpr (std::is_same_v<T, From>) {
      return value;
    } else {
      return static_cast<T>(scale * value);
    }
  }
};

}  // namespace fieldfare::kernels::sparse
