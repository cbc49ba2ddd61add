// A panel is a run of columns whose pivots are chosen together. Step k of the elimination takes a free row as the
// pivot row of column k, and adds a multiple of it to every row. Rows stay where they are.
#pragma once

#include <functional>

#include "fieldfare/kernels/inverse/pivoting.hpp"

namespace fieldfare::kernels::inversion {

/// The working matrix's order, and the width of every panel, is a multiple of this.
inline constexpr int granule = 32;
/// A column of multipliers goes on beyond the matrix: for the idle threads of a kernel, and then for its notices.
inline constexpr int idle_rows = 1024, notice_rows = 256;

/// Solving a panel fills in its multipliers, `lower_inverse` and the record of its steps, and replaces its columns by
/// what its steps make of the unit columns of their pivot rows.
template <class T>
struct Panel {
  T* matrix;  ///< Row-major, from the first row and column of the whole matrix.
  Index leading;
  int first_row, end_row;  ///< The rows that take part.
  int first, width;        ///< Its columns, which are also its steps.

  /// Column-major, a column for each step: -entry / pivot, and 1 / pivot in the pivot row.
  T* multipliers;
  Index multipliers_leading;
  /// Row-major L^-1, which turns the pivot rows as they were before the panel into what they were at their steps.
  T* lower_inverse;
  int lower_leading;

  // The record of the whole matrix. Its integers start as -1.
  int* pivot_rows;  ///< By step.
  int* steps;       ///< By row.
  T* reciprocals;   ///< Of the pivots, by step.

  FF_HD int end() const { return first + width; }
  FF_HD int rows() const { return end_row - first_row; }
  FF_HD T* multipliers_of(int step) const { return multipliers + (step - first) * multipliers_leading; }
  FF_HD T* lower_inverse_at(int step, int column) const {
    return lower_inverse + (step - first) * lower_leading + (column - first);
  }

  [[nodiscard]] Panel part(int from, int to) const {
    Panel part = *this;
    part.first = from;
    part.width = to - from;
    part.multipliers = multipliers_of(from);
    part.lower_inverse = lower_inverse_at(from, from);
    return part;
  }
};

/// How a matrix is cut into panels, and who solves them. A panel is halved until its parts are no wider than a leaf.
template <class T>
struct PanelPlan {
  int width;
  int leaf_width;
  std::function<void(Stream&, const Panel<T>&)> solve_leaf;
};

constexpr int round_up(int count, int multiple) { return divide_up(count, multiple) * multiple; }

}  // namespace fieldfare::kernels::inversion
