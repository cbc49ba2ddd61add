// How MCTO stores a matrix. Rows and entries here are those of blocks of 1 x 1 or 3 x 3.
//
// The rows of each window are sorted by length, longest first, and dealt out to slices. A slice is the work of one
// warp, or of one SIMD vector. Each of its rows has the same number of lanes, which take the row's entries in turn, one
// at each step. The slice is stored step by step, so that neighbouring lanes read neighbouring memory.
#pragma once

#include <cstdint>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels::sparse {

inline constexpr int window_rows = 256;
inline constexpr int cpu_lanes = 8;

/// A column is stored as a 16-bit code: one of its window's pages, and a place in that page.
/// A window that touches more pages is "far", and stores both halves of each column instead.
inline constexpr int page_bits = 11;
inline constexpr int window_pages = 1 << (16 - page_bits);

/// By a CPU, which may so read past the last code. There is room for that.
inline constexpr int codes_read_together = 32;

/// A longer row is cut into pieces, a slice each, so that many warps share it.
inline constexpr int piece_steps = 64;

struct SliceRule {
  int width = cpu_lanes;
  /// For a CPU, all its lanes are stored at every step. A GPU stores those whose rows have not ended, which come first.
  bool padded = true;
  int steps = piece_steps;  ///< A row gets as many lanes as it needs to end within these.
};

struct SortedRow {
  /// Rows of this length or more are not told apart, and get a slice to themselves.
  static constexpr int long_row = 255;

  alignas(2) std::uint8_t row;  ///< Within the window.
  std::uint8_t length;
};

enum class Part : std::uint8_t { whole_rows, first_piece, later_piece };

struct alignas(16) Slice {
  int start;      ///< Of its codes and values, in multiples of the width.
  int far_start;  ///< Likewise of its columns' high halves, or -1.
  int first_row;  ///< Among the sorted rows.
  std::uint8_t rows;
  std::uint8_t lane_bits;  ///< A row has 2 to this power of lanes.
  std::uint8_t steps;
  Part part;

  [[nodiscard]] FF_HD int window() const { return static_cast<int>(static_cast<unsigned>(first_row) / window_rows); }
  [[nodiscard]] FF_HD int steps_of(SortedRow row) const {
    return rows == 1 ? steps : (row.length + (1 << lane_bits) - 1) >> lane_bits;
  }
};

struct PatternView {
  const SortedRow* sorted_rows;
  const Index* window_slices;
  const Slice* slices;
  const unsigned* pages;
  const std::uint16_t* codes;
  const std::uint16_t* high_halves;
};

struct SlicedPattern {
  Index rows = 0;
  int side = 1;  ///< Of a block.
  SliceRule rule;
  bool has_pieces = false;
  Buffer<SortedRow> sorted_rows;
  Buffer<Index> window_slices;  ///< The first slice of each window, and then their number.
  Buffer<Slice> slices;
  Buffer<unsigned> pages;  ///< For each page of each window, what turns a code into a column when added to it.
  Buffer<std::uint16_t> codes;
  Buffer<std::uint16_t> high_halves;

  [[nodiscard]] Index windows() const { return divide_up<Index>(rows, window_rows); }
  [[nodiscard]] PatternView view() const {
    return {sorted_rows.data(), window_slices.data(), slices.data(), pages.data(), codes.data(), high_halves.data()};
  }
};

template <class T>
struct SlicedMatrix {
  SlicedPattern pattern;
  Buffer<T> values;  ///< Within a step: the first number of every lane's block, then the second, and so on.
};

/// Calls the template with the side as a constant. Complex matrices have no blocks.
template <class T, class Work>
void with_side(int side, const Work& work) {
  if constexpr (!is_complex<T>) {
    if (side == 3) return work.template operator()<3>();
  }
  work.template operator()<1>();
}

/// The vectors of one product. u and v are null if they are not read, and v is if u is.
template <class T>
struct Operands {
  const T* x;
  T* y;
  int count;
  T alpha, beta, gamma;
  const T* u;
  const T* v;

  template <int kTerms>
  FF_HD void finish_with(Index i, T sum) const {
    T result = alpha * sum;
    if constexpr (kTerms > 0) result = multiply_add(beta, u[i], result);
    if constexpr (kTerms > 1) result = multiply_add(gamma, v[i], result);
    y[i] = result;
  }

  FF_HD void finish(Index i, T sum) const {
    if (u == nullptr) return finish_with<0>(i, sum);
    if (v == nullptr) return finish_with<1>(i, sum);
    finish_with<2>(i, sum);
  }
};

}  // namespace fieldfare::kernels::sparse
