// The one kernel of all dense products. A thread reads the same 16 bytes of several lines at once. It keeps its part of
// their combination in registers to the end of the tile, while dots are summed across the warp after each step.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/matvec/sums.hpp"
#include "fieldfare/kernels/matvec/tiling.hpp"

namespace fieldfare::kernels::products {

template <class T>
struct DenseArguments {
  const T* values;
  Lines matrix;
  Tiling tiling;
  /// Results lie as [part][member][number]. A combination with no x is the plain sum of the lines.
  Vectors<T> combination, dots;
  bool stores_heads = false;  ///< A symmetric matrix has each line up to the diagonal, or else from it on.
};

/// With kAligned, a thread's numbers are neighbours and come in one access. Otherwise they lie `lanes` apart.
template <class T, Sweep kSweep, bool kAligned>
class DenseTile {
 public:
  static constexpr int width = pack_bytes / sizeof(T), depth = Tiling::depth;
  static constexpr bool combines = kSweep != Sweep::dot, dots = kSweep != Sweep::combine;
  static constexpr int combination_bytes = combines ? Tiling::threads * pack_bytes : 0;

  /// Where a line is spread over several warps, their dots meet in shared memory.
  FF_HD static int warps_per_line(const Tiling& tiling) { return tiling.lanes() / warp_size; }
  static int shared_bytes(const Tiling& tiling) {
    const Index slots =
        dots && warps_per_line(tiling) > 1 ? tiling.tile_lines * warps_per_line(tiling) * tiling.block_members() : 0;
    return combination_bytes + static_cast<int>(slots * sizeof(T));
  }

  FF_DEVICE explicit DenseTile(const DenseArguments<T>& arguments)
      : given_(arguments), matrix_(arguments.matrix), tiling_(arguments.tiling) {
    const unsigned block = block_index(), strips = tiling_.strips, ranges = tiling_.ranges;
    strip_ = block % strips;
    range_ = block / strips % ranges;
    member_ = Index{block / strips / ranges} * tiling_.block_members() + place_in_block();
    first_line_ = range_ * tiling_.tile_lines;
    lines_ = static_cast<int>(lesser(tiling_.tile_lines, matrix_.lines - first_line_));
  }

  FF_DEVICE void run() const {
    const Index first = strip_ * tiling_.tile_length, step = width << tiling_.lane_bits;
    const Index end = combines ? first + 1 : lesser(first + tiling_.tile_length, matrix_.length);
    for (Index start = first; start < end; start += step) sweep_lines(start, start == first);
    if (dots && warps_per_line(tiling_) > 1) deliver_shared_dots();
  }

 private:
  struct alignas(pack_bytes) Piece {
    T at[width];
  };

  /// The thread's next line.
  struct Cursor {
    const T* values;
    const T* factor;
    int reach;     ///< The offsets that lie within the line.
    int diagonal;  ///< The offset at which the tile's first line meets it.
  };

  FF_DEVICE static Index lesser(Index a, Index b) { return a < b ? a : b; }
  FF_DEVICE int lane() const { return thread_index() & (tiling_.lanes() - 1); }
  FF_DEVICE int group() const { return thread_index() >> tiling_.lane_bits & (tiling_.groups() - 1); }
  FF_DEVICE int place_in_block() const { return thread_index() >> (tiling_.lane_bits + tiling_.group_bits); }
  FF_DEVICE bool has_member() const { return member_ < matrix_.members; }
  /// Of the thread's number k within a step along the line.
  FF_DEVICE int offset(int k) const { return kAligned ? lane() * width + k : lane() + (k << tiling_.lane_bits); }

  /// All lines of the tile, for one step along them.
  FF_DEVICE void sweep_lines(Index start, bool is_first) const {
    const int reach = has_member() ? static_cast<int>(lesser(matrix_.length - start, far)) : 0;
    Piece across{}, combination{};
    FF_UNROLL for (int k = 0; k < width; ++k) {
      if (dots && offset(k) < reach) across.at[k] = given_.dots.factor(member_ * matrix_.length + start + offset(k));
    }
    const Index line = first_line_ + group(), diagonal = lesser(first_line_ - start, far);
    Cursor cursor{given_.values + member_ * matrix_.member_stride + line * matrix_.leading + start + offset(0),
                  given_.combination.x + member_ * matrix_.lines + line, reach,
                  static_cast<int>(diagonal < -far ? -far : diagonal)};
    FF_ROLLED for (int first = 0; first < lines_; first += depth << tiling_.group_bits) {
      step(cursor, first + group(), across, combination, is_first);
    }
    if constexpr (combines) deliver_combination(combination, start, reach);
  }

  FF_DEVICE void step(Cursor& cursor, int first, const Piece& across, Piece& combination, bool is_first) const {
    const auto line = [&](int u) { return first + (u << tiling_.group_bits); };
    const bool has_factors = kSweep != Sweep::combine || given_.combination.x != nullptr;
    const int end = offset(0) < cursor.reach ? lines_ : 0;
    Piece pieces[depth] = {};
    T factors[depth], products[depth] = {};
    FF_UNROLL for (int u = 0; u < depth; ++u) {
      if (line(u) < end) read(cursor, cursor.diagonal + line(u), pieces[u]);
      factors[u] = T{1};
      if (combines && has_factors && line(u) < end) factors[u] = *cursor.factor;
      cursor.values += matrix_.leading << tiling_.group_bits;
      cursor.factor += tiling_.groups();
    }
    FF_UNROLL for (int u = 0; u < depth; ++u) {
      const T factor = conjugate_if(given_.combination.conjugates, factors[u]);
      FF_UNROLL for (int k = 0; k < width; ++k) {
        const T value = share_of(pieces[u].at[k], offset(k), cursor.diagonal + line(u));
        if constexpr (combines) combination.at[k] = multiply_add(value, factor, combination.at[k]);
        if constexpr (dots) products[u] = multiply_add(value, across.at[k], products[u]);
      }
    }
    if constexpr (dots) sum_over_lanes<depth>(products, 1, first, is_first);
  }

  FF_DEVICE bool is_stored(int place, int diagonal) const {
    return kSweep != Sweep::symmetric || (given_.stores_heads ? place <= diagonal : place >= diagonal);
  }
  /// The diagonal of a symmetric matrix counts in both the combination and the dots, so each takes half.
  FF_DEVICE T share_of(T value, int place, int diagonal) const {
    if constexpr (kSweep != Sweep::symmetric) return value;
    return place == diagonal ? T{0.5} * value : (is_stored(place, diagonal) ? value : T{});
  }

  FF_DEVICE void read(const Cursor& cursor, int diagonal, Piece& piece) const {
    if constexpr (kAligned) {
      if (is_stored(offset(0), diagonal) || is_stored(offset(width - 1), diagonal)) {
        piece = load_fresh(reinterpret_cast<const Piece*>(cursor.values));
      }
    } else {
      FF_UNROLL for (int k = 0; k < width; ++k) {
        if (offset(k) < cursor.reach && is_stored(offset(k), diagonal))
          piece.at[k] = cursor.values[k << tiling_.lane_bits];
      }
    }
  }

  /// At each exchange a lane hands half of its lines to its partner, so all lines together cost few shuffles.
  template <int kCount>
  FF_DEVICE void sum_over_lanes(T (&sums)[depth], int distance, int first, bool is_first) const {
    const int span = smaller(tiling_.lanes(), warp_size);
    if constexpr (kCount == 1) {
      for (; distance < span; distance *= 2) sums[0] = sums[0] + shuffle_xor(sums[0], distance);
      if (lane() % warp_size < depth) take_dot(first, sums[0], is_first);
    } else if (distance == span) {
      FF_UNROLL for (int u = 0; u < kCount; ++u) deliver_dot(first + (u << tiling_.group_bits), sums[u]);
    } else {
      constexpr int half = kCount / 2;
      const bool keeps_late = (lane() & distance) != 0;
      FF_UNROLL for (int u = 0; u < half; ++u) {
        const T early = sums[u], late = sums[u + half];
        sums[u] = (keeps_late ? late : early) + shuffle_xor(keeps_late ? early : late, distance);
      }
      sum_over_lanes<half>(sums, 2 * distance, keeps_late ? first + (half << tiling_.group_bits) : first, is_first);
    }
  }

  FF_DEVICE T& shared_dot(int warp, int line) const {
    const int row = place_in_block() * warps_per_line(tiling_) + warp;
    return reinterpret_cast<T*>(shared_memory() + combination_bytes)[row * static_cast<int>(tiling_.tile_lines) + line];
  }

  FF_DEVICE void take_dot(int line, T sum, bool is_first) const {
    if (warps_per_line(tiling_) <= 1) return deliver_dot(line, sum);
    T& slot = shared_dot(lane() / warp_size, line);
    slot = is_first ? sum : slot + sum;
  }

  FF_DEVICE void deliver_dot(int line, T sum) const {
    if (line >= lines_ || !has_member()) return;
    given_.dots.deliver((strip_ * matrix_.members + member_) * matrix_.lines + first_line_ + line, sum);
  }

  FF_DEVICE void deliver_shared_dots() const {
    sync_block();
    const int team = tiling_.lanes() << tiling_.group_bits;
    for (int line = thread_index() & (team - 1); line < lines_; line += team) {
      T sum = shared_dot(0, line);
      for (int warp = 1; warp < warps_per_line(tiling_); ++warp) sum = sum + shared_dot(warp, line);
      deliver_dot(line, sum);
    }
  }

  /// Groups meet by shuffles within a warp, then through shared memory.
  FF_DEVICE void deliver_combination(Piece sum, Index start, int reach) const {
    const auto add = [&](const Piece& more) {
      FF_UNROLL for (int k = 0; k < width; ++k) sum.at[k] = sum.at[k] + more.at[k];
    };
    const int team = tiling_.lanes() << tiling_.group_bits, apart = larger(tiling_.lanes(), warp_size);
    for (int distance = tiling_.lanes(); distance < smaller(team, warp_size); distance *= 2) {
      add(shuffle_xor(sum, distance));
    }
    Piece* own = reinterpret_cast<Piece*>(shared_memory()) + thread_index();
    if (apart < team) {
      *own = sum;
      sync_block();
    }
    if (group() != 0) return;
    for (int other = apart; other < team; other += apart) add(own[other]);
    const Index first = (range_ * matrix_.members + member_) * matrix_.length + start;
    FF_UNROLL for (int k = 0; k < width; ++k) {
      if (offset(k) < reach) given_.combination.deliver(first + offset(k), sum.at[k]);
    }
  }

  /// Beyond any tile.
  static constexpr Index far = 1 << 29;

  const DenseArguments<T>& given_;
  const Lines& matrix_;
  const Tiling& tiling_;
  Index strip_, range_, member_, first_line_;
  int lines_;
};

template <class T, Sweep kSweep, bool kAligned>
struct DenseProduct {
  using Tile = DenseTile<T, kSweep, kAligned>;
  static constexpr int threads = Tiling::threads;
  static constexpr int blocks_per_multiprocessor = Tile::combines && (Tile::dots || sizeof(T) == 16) ? 2 : 3;

  DenseArguments<T> arguments;

  FF_DEVICE void operator()() const {
    admit_next_kernel();
    const Tile tile(arguments);
    await_earlier_kernel();
    tile.run();
  }
};

}  // namespace fieldfare::kernels::products
