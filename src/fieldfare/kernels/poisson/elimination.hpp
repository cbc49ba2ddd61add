// Gaussian elimination along the last axis, which may be stretched, for each mode of the other two.
//
// A column is a ladder of conductances: each cell has a link to the next, a leak to ground, and on a periodic axis a
// path to the last cell. Removing a cell passes shares of these on. All of them are positive, so nothing cancels,
// however nearly singular the column is.
#pragma once

#include <cstring>
#include <type_traits>

#include "fieldfare/base/types.hpp"
#include "fieldfare/device/reciprocal.hpp"

namespace fieldfare::kernels::poisson {

template <class Real>
struct alignas(4 * sizeof(Real)) Rung {
  Real width;
  Real link;    ///< To the next cell.
  Real ground;  ///< Through a Dirichlet wall.
};

/// The way down keeps only what enters each segment of cells, and the way up eliminates the segment again. So the
/// modes are read twice and written once, and no pivots are stored.
template <class Real>
struct Elimination {
  static constexpr int segment = 16;

  Real* modes;
  Index row, rows;          ///< The columns.
  Index row_stride, along;  ///< From one row of columns to the next, and from cell to cell.
  const Real* lateral;      ///< The eigenvalue of each column.
  const Rung<Real>* rungs;
  int cells;
  Real wrap;  ///< The link from the last cell to the first.
  Real* saved;

  [[nodiscard]] FF_HD int segments() const { return divide_up(cells - 1, segment); }
  [[nodiscard]] FF_HD int saved_fields() const { return wrap > 0 ? 3 : 2; }
  [[nodiscard]] Index saved_size() const { return row * rows * segments() * saved_fields(); }

  FF_HD void operator()(Index column) const { solve<Real>(column / row, column % row, 1); }

  /// `count` neighbouring columns, in the lanes of V.
  template <class V>
  FF_HD void solve(Index j, Index i, int count) const {
    const Columns<V> columns{*this, modes + j * row_stride + i, saved + j * row + i, count,
                             read<V>(lateral + j * row + i, count)};
    columns.go_up(columns.go_down());
  }

 private:
  template <class V>
  FF_HD static V read(const Real* from, int count) {
    if constexpr (std::is_same_v<V, Real>) return *from;
    V value{};
    if (count * sizeof(Real) == sizeof(V))
      std::memcpy(&value, from, sizeof(V));
    else
      std::memcpy(&value, from, count * sizeof(Real));
    return value;
  }

  template <class V>
  FF_HD static void write(Real* to, const V& value, int count) {
    if constexpr (std::is_same_v<V, Real>)
      *to = value;
    else if (count * sizeof(Real) == sizeof(V))
      std::memcpy(to, &value, sizeof(V));
    else
      std::memcpy(to, &value, count * sizeof(Real));
  }

  /// What the cells that are gone have passed on to a cell.
  template <class V>
  struct Inflow {
    V leak{}, source{}, to_last{};
  };

  template <class V>
  struct Columns {
    const Elimination& of;
    Real* modes;
    Real* saved;
    int count;
    V eigenvalue;

    /// Adds the cell's own terms, and gives the reciprocal of its pivot.
    FF_HD V complete(Inflow<V>& cell, const Rung<Real>& rung, const V& value) const {
      cell.leak = cell.leak + (eigenvalue * rung.width + rung.ground);
      cell.source = cell.source + value * rung.width;
      return reciprocal(cell.leak + cell.to_last + rung.link);
    }
    FF_HD static void pass_on(Inflow<V>& cell, const V& share) {
      cell = {cell.leak * share, cell.source * share, cell.to_last * share};
    }

    FF_HD void read_segment(V (&values)[segment], int first) const {
      FF_UNROLL for (int k = 0; k < segment; ++k) values[k] =
          read<V>(modes + smaller(first + k, of.cells - 1) * of.along, count);
    }
    [[nodiscard]] FF_HD Real* saved_at(int first, int field) const {
      return saved + (first / segment * of.saved_fields() + field) * of.row * of.rows;
    }

    /// Gives the solution in the last cell, or zero if the column is singular.
    [[nodiscard]] FF_HD V go_down() const {
      const int last = of.cells - 1;
      Inflow<V> cell{.to_last = V{} + of.wrap}, at_last;
      for (int first = 0; first < last; first += segment) {
        V values[segment];
        read_segment(values, first);
        write(saved_at(first, 0), cell.leak, count);
        write(saved_at(first, 1), cell.source, count);
        if (of.wrap > 0) write(saved_at(first, 2), cell.to_last, count);
        FF_UNROLL for (int k = 0; k < segment; ++k) {
          if (first + k >= last) break;
          const Rung<Real> rung = of.rungs[first + k];
          const V inverse = complete(cell, rung, values[k]), share = cell.to_last * inverse;
          at_last.leak = at_last.leak + cell.leak * share;
          at_last.source = at_last.source + cell.source * share;
          pass_on(cell, inverse * rung.link);
        }
      }
      complete(cell, of.rungs[last], read<V>(modes + last * of.along, count));
      return (cell.source + at_last.source) * reciprocal_or_zero(cell.leak + at_last.leak);
    }

    FF_HD void go_up(const V& in_last) const {
      const int last = of.cells - 1;
      V above = in_last;
      for (int first = (of.segments() - 1) * segment; first >= 0; first -= segment) {
        V values[segment], shares[segment];
        read_segment(values, first);
        Inflow<V> cell{read<V>(saved_at(first, 0), count), read<V>(saved_at(first, 1), count)};
        if (of.wrap > 0) cell.to_last = read<V>(saved_at(first, 2), count);
        FF_UNROLL for (int k = 0; k < segment; ++k) {
          const Rung<Real> rung = of.rungs[smaller(first + k, last - 1)];
          const V inverse = complete(cell, rung, values[k]);
          values[k] = (cell.source + cell.to_last * in_last) * inverse;
          shares[k] = inverse * rung.link;
          pass_on(cell, shares[k]);
        }
        FF_UNROLL for (int k = segment - 1; k >= 0; --k) {
          if (first + k >= last) continue;
          above = values[k] + shares[k] * above;
          write(modes + (first + k) * of.along, above, count);
        }
      }
      write(modes + last * of.along, in_last, count);
    }
  };
};

/// With many columns to a vector.
template <class Real>
void eliminate_on_cpu(const Elimination<Real>& elimination, int threads);

}  // namespace fieldfare::kernels::poisson
