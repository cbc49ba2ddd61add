// The solve as three passes: to the modes of two axes, plane by plane; along the last axis, which is the stretched one
// or else z; and back.
#pragma once

#include <algorithm>
#include <functional>

#include "fieldfare/kernels/fft/arguments.hpp"
#include "fieldfare/kernels/fft/schedule.hpp"
#include "fieldfare/kernels/poisson/axes.hpp"
#include "fieldfare/kernels/poisson/elimination.hpp"
#include "fieldfare/kernels/poisson/means.hpp"
#include "fieldfare/kernels/poisson/mode_passes.hpp"
#include "fieldfare/kernels/poisson/tables.hpp"

namespace fieldfare::kernels::poisson {

/// Arrays are not checked. The modes of a row are its fastest index; the other two axes follow in their own order.
template <class Real, class Launcher>
class Solver {
 public:
  /// Is given the parts of the first column's mean as soon as they are in the stream.
  using MeanListener = std::function<void(Buffer<Sums>)>;

  /// The grid has cells.
  Solver(Stream& stream, const fft::Schedule<Launcher>& schedule, const PoissonGrid& grid)
      : schedule_(schedule), layout_(grid), tables_(stream, grid, layout_) {
    for (int turn = 0; turn < (layout_.eliminates ? 2 : 3); ++turn) {
      const int axis = layout_.order[turn];
      plans_[turn] = schedule.template plan<Real>(stream, layout_.cells[axis], mirror_for(grid[axis].walls));
    }
    stream.wait();  // Other streams may now read the tables.
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Tables<Real>& tables() const { return tables_; }

  void apply_inverse(Stream& stream, const Real* f, Real* u, const MeanListener& listener = {}) const {
    const auto [nx, ny, nz] = layout_.cells;
    const bool fits_u =
        layout_.order[0] == 0 && nx % 2 == 0 && reinterpret_cast<std::uintptr_t>(u) % sizeof(Point<Real>) == 0;
    Buffer<Real> scratch(stream, fits_u ? 0 : layout_.mode_count(), unset);
    Real* modes = fits_u ? u : scratch.data();
    const Index planes = layout_.cells[layout_.order[2]];
    to_modes(stream, f, modes, planes);
    solve_modes(stream, modes, 0, layout_.cells[layout_.order[1]], listener);
    from_modes(stream, modes, u, planes);
  }

  void to_modes(Stream& stream, const Real* f, Real* modes, Index planes) const {
    // A pass has one type for the arrays that it reads and writes.
    const auto rows = row_pass<Course::forward>(const_cast<Real*>(f), modes, planes);
    run_both(stream, rows, column_pass<Course::forward>(modes, planes));
  }

  void from_modes(Stream& stream, Real* modes, Real* u, Index planes) const {
    auto rows = row_pass<Course::backward>(u, modes, planes);
    rows.scale = static_cast<Real>(layout_.scale);
    run_both(stream, column_pass<Course::backward>(modes, planes), rows);
  }

  /// Fewer than all rows only if the last axis is z.
  void solve_modes(Stream& stream, Real* modes, Index first_row, Index rows, const MeanListener& listener = {}) const {
    const int last = layout_.order[2];
    const Index row = layout_.row, along = last == 2 ? row * rows : layout_.mode_strides[last];
    const Real* lateral = tables_.lateral.data() + first_row * row;
    const bool has_constant = layout_.singular && first_row == 0;
    if (!layout_.eliminates) {
      if (has_constant && listener) listener(column_mean(stream, modes, along));
      const Lines<Real> columns{modes, along, 2, rows * row / 2},
          eigenvalues{const_cast<Real*>(lateral), 0, 2, columns.count};
      return schedule_.run(stream, DivisionPass<Real>{*plans_[2],
                                                      {{columns}, tables_.foldings[2]},
                                                      {eigenvalues, rotations(2), tables_.last_eigenvalues.data()},
                                                      1});
    }
    if (has_constant) centre(stream, modes, along, listener);
    eliminate(stream, {modes, row, rows, layout_.mode_strides[layout_.order[1]], along, lateral, tables_.rungs.data(),
                       static_cast<int>(layout_.cells[last]), tables_.wrap, nullptr});
    if (has_constant) centre(stream, modes, along, {});
  }

 private:
  [[nodiscard]] Rotations<Real> rotations(int turn) const { return {tables_.rotations[turn].data()}; }

  template <Course kCourse>
  [[nodiscard]] RowPass<Real, kCourse> row_pass(Real* cells, Real* modes, Index planes) const {
    const auto [axis, second, last] = layout_.order;
    const Extents &in_cells = layout_.cell_strides, &in_modes = layout_.mode_strides;
    // If x is last, neighbouring lines must follow it to share cache lines, and the two passes have different planes.
    const int a = last == 0 ? last : second, b = last == 0 ? second : last;
    return {*plans_[0],
            {{{cells, in_cells[axis], in_cells[a], layout_.cells[a], in_cells[b]}}, tables_.foldings[0]},
            {{modes, 2, in_modes[a], layout_.cells[a], in_modes[b]}, rotations(0)},
            b == last ? planes : layout_.cells[b]};
  }

  template <Course kCourse>
  [[nodiscard]] ColumnPass<Real, kCourse> column_pass(Real* modes, Index planes) const {
    const Extents& strides = layout_.mode_strides;
    const Lines<Real> columns{modes, strides[layout_.order[1]], 2, layout_.row / 2, strides[layout_.order[2]]};
    return {*plans_[1], {{columns}, tables_.foldings[1]}, {columns, rotations(1)}, planes};
  }

  template <class First, class Second>
  void run_both(Stream& stream, const First& first, const Second& second) const {
    if (layout_.order[0] == 0) return schedule_.run(stream, first, second);
    schedule_.run(stream, first);
    schedule_.run(stream, second);
  }

  void eliminate(Stream& stream, Elimination<Real> elimination) const {
    Buffer<Real> saved(stream, elimination.saved_size(), unset);
    elimination.saved = saved.data();
    if (schedule_.gpu)
      for_each(stream, elimination.row * elimination.rows, elimination);
    else
      eliminate_on_cpu(elimination, stream.device().threads());
  }

  /// The first column holds the planes' sums, times four.
  Buffer<Sums> column_mean(Stream& stream, const Real* column, Index along) const {
    const Index cells = tables_.shares.size(), count = std::min<Index>(cells, 64);
    Buffer<Sums> parts(stream, count, unset);
    for_each(stream, count,
             WeightedSums<Real>{column, along, cells, 1, count, divide_up(cells, count), tables_.shares.data(), 1,
                                cells, parts.data()});
    return parts;
  }

  void centre(Stream& stream, Real* column, Index along, const MeanListener& listener) const {
    Buffer<Sums> parts = column_mean(stream, column, along);
    const int copies = static_cast<int>(layout_.cells[layout_.order[0]] % 2);  // Mode 0 is then paired with itself.
    for_each(stream, tables_.shares.size(),
             SubtractMean<Real>{column, along, copies, parts.data(), static_cast<int>(parts.size())});
    if (listener) listener(std::move(parts));
  }

  fft::Schedule<Launcher> schedule_;
  Layout layout_;
  Tables<Real> tables_;
  std::optional<fft::LinePlan<Real>> plans_[3];  ///< In the layout's order.
};

}  // namespace fieldfare::kernels::poisson
