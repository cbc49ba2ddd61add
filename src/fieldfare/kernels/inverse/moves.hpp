// The kernels of an inversion that only move numbers. All are for `for_each`.
#pragma once

#include "fieldfare/device/intrinsics.hpp"
#include "fieldfare/kernels/inverse/panel.hpp"

namespace fieldfare::kernels::inversion {

template <class T>
struct Fill {
  T* values;
  T value;

  FF_HD void operator()(Index i) const { values[i] = value; }
};

template <class T>
struct FillSquare {
  Square<T> square;
  T value;

  FF_HD void operator()(Index i) const { square.set(i % square.order, i / square.order, value); }
};

/// Copies a block between two row-major arrays.
template <class T>
struct CopyBlock {
  const T* from;
  Index from_leading;
  T* to;
  Index to_leading;
  int width;

  FF_HD void operator()(Index i) const {
    to[i / width * to_leading + i % width] = from[i / width * from_leading + i % width];
  }
};

/// Shares out a transposing copy. On a GPU, a warp takes eight rows of four columns at a time, so that it moves whole
/// sectors in either layout. Each part of a column leaves its sum.
struct ColumnParts {
  static constexpr int run = 4;  ///< Rows that a thread reads before it writes any.
  int order;
  int interleaved;  ///< Neighbouring threads on one column.
  int bands;

  FF_HD int count() const { return interleaved * bands; }

  /// Calls write(row, column, read(row, column)) over part `i`, and leaves the sum of the sizes in `sums`.
  template <class Real, class Read, class Write>
  FF_HD void copy(unsigned i, Real* sums, Read read, Write write) const {
    const int phase = i % interleaved, column = i / interleaved % order, band = i / interleaved / order;
    const int band_rows = round_up(divide_up(order, bands), granule), end = smaller(order, (band + 1) * band_rows);
    Real sum = 0;
    for (int row = band * band_rows + phase; row < end; row += run * interleaved) {
      decltype(read(0, 0)) values[run];
      FF_UNROLL for (int r = 0; r < run; ++r) values[r] = read(row + r * interleaved, column);
      FF_UNROLL for (int r = 0; r < run; ++r) {
        if (write(row + r * interleaved, column, values[r])) sum += magnitude(values[r]);
      }
    }
    sums[Index{band * interleaved + phase} * order + column] = sum;
  }
};

/// Makes the working matrix: row-major, and padded with the identity.
template <class T>
struct LoadMatrix {
  Square<const T> from;
  T* matrix;
  Index leading;
  ColumnParts parts;
  RealOf<T>* sums;

  FF_HD void operator()(Index i) const {
    parts.copy(
        i, sums,
        [&](int row, int column) {
          return larger(row, column) < from.order ? from.get(row, column) : from_real<T>(row == column);
        },
        [&](int row, int column, T value) {
          matrix[row * leading + column] = value;
          return true;
        });
  }
};

/// Undoes the pivoting: row k of the inverse is the pivot row of step k, and the column of step k belongs to the row
/// that was its pivot.
template <class T>
struct StoreInverse {
  const T* matrix;
  Index leading;
  const int* places;
  const int* origins;
  Square<T> to;
  ColumnParts parts;
  RealOf<T>* sums;

  FF_HD void operator()(Index i) const {
    parts.copy(
        i, sums, [&](int row, int column) { return matrix[places[row] * leading + column]; },
        [&](int row, int column, T value) {
          const bool inside = larger(row, origins[column]) < to.order;
          if (inside) to.set(row, origins[column], value);
          return inside;
        });
  }
};

template <class Real>
struct ColumnSummary {
  Real norm, inverse_norm;
  int has_pivot;
};

template <class T>
struct SummariseColumns {
  const RealOf<T>* sums;
  const RealOf<T>* inverse_sums;
  const T* reciprocals;
  ColumnParts parts;
  ColumnSummary<RealOf<T>>* summaries;

  FF_HD void operator()(Index column) const {
    RealOf<T> norm = 0, inverse_norm = 0;
    FF_ALWAYS_UNROLL
    for (Index part = 0; part < parts.count(); ++part) {
      norm += sums[part * parts.order + column];
      inverse_norm += inverse_sums[part * parts.order + column];
    }
    summaries[column] = {norm, inverse_norm, is_usable(reciprocals[column])};
  }
};

/// Takes a panel's pivot rows out of some columns. Each leaves zeros in its place, and whatever row was there moves to
/// where the pivot row came from. The multipliers that led up to a pivot row are then spent, so they are zeroed too.
template <class T>
struct TakePivotRows {
  Panel<T> panel;
  const int* places;
  int from, to;
  T* taken;  ///< Row-major, without gaps.
  bool zero_spent;
  int sharers;  ///< Threads on one row.

  FF_HD void operator()(Index i) const {
    const int k = static_cast<unsigned>(i) / sharers, share = static_cast<unsigned>(i) % sharers;
    const int step = panel.first + k, source_row = panel.pivot_rows[step], place_row = places[step];
    T* source = panel.matrix + source_row * panel.leading;
    T* place = panel.matrix + place_row * panel.leading;
    T* copy = taken + Index{k} * (to - from);
    for (int column = from + share; column < to; column += sharers) {
      copy[column - from] = source[column];
      if (source_row != place_row) source[column] = place[column];
      place[column] = {};
    }
    if (!zero_spent) return;
    for (int earlier = panel.first + share; earlier < step; earlier += sharers) {
      panel.multipliers_of(earlier)[place_row] = {};
    }
  }
};

/// LU keeps the free rows together at the bottom. This pairs each pivot row that lies below the panel's diagonal
/// block with a free row within it, so that the exchanges are independent.
struct PlanExchanges {
  int first, end;
  const int* pivot_rows;
  int* steps;
  int* origin_of_row;  ///< -1 if the row has not moved.
  int* places;         ///< By step: where its pivot row goes.
  int* origins;        ///< By step: where its pivot row was in the user's matrix.

  FF_HD void operator()(Index i) const {
    const int step = first + static_cast<int>(i), row = pivot_rows[step];
    origins[step] = origin(row);
    places[step] = row;
    if (row < end) return;
    int place = step;
    while (steps[place] >= 0) place = steps[place];
    places[step] = place;
    origin_of_row[row] = origin(place);
    steps[row] = -1;
  }
  FF_HD int origin(int row) const { return origin_of_row[row] < 0 ? row : origin_of_row[row]; }
};

/// Makes those exchanges in the panel's own columns and multipliers.
template <class T>
struct ExchangePanelRows {
  Panel<T> panel;
  const int* places;

  FF_HD void operator()(Index i) const {
    const int step = panel.first + static_cast<int>(i) / panel.width;
    const int column = panel.first + static_cast<int>(i) % panel.width;
    const int row = panel.pivot_rows[step], place = places[step];
    exchange(panel.matrix[row * panel.leading + column], panel.matrix[place * panel.leading + column]);
    exchange(panel.multipliers_of(column)[row], panel.multipliers_of(column)[place]);
  }
  FF_HD static void exchange(T& a, T& b) {
    const T old_a = a;
    a = b;
    b = old_a;
  }
};

/// Takes the part of U to the right of a diagonal block out of its rows, negated, with each column at the place of its
/// pivot row.
template <class T>
struct TakeUpperRows {
  T* rows;
  Index leading;
  int from, to;
  const int* places;
  T* taken;  ///< Row-major, without gaps.

  FF_HD void operator()(Index i) const {
    const Index row = i / (to - from), column = from + i % (to - from);
    taken[row * (to - from) + places[column] - from] = -rows[row * leading + column];
    rows[row * leading + column] = {};
  }
};

}  // namespace fieldfare::kernels::inversion
