#include "fieldfare/kernels/poisson/tables.hpp"

#include <algorithm>

namespace fieldfare::kernels::poisson {
namespace {

template <class Real>
std::vector<Real> lateral_eigenvalues(const PoissonAxis& rows, const PoissonAxis& columns, double unit) {
  const std::vector<double> of_row = paired_eigenvalues(rows, unit);
  std::vector<Real> sums;
  sums.reserve(of_row.size() * columns.widths.size());
  for (const double of_column : eigenvalues(columns, unit)) {
    for (const double eigenvalue : of_row) sums.push_back(static_cast<Real>(eigenvalue + of_column));
  }
  return sums;
}

/// The last rung's link leads round to the first cell, if the axis is periodic.
template <class Real>
std::vector<Rung<Real>> ladder(const PoissonAxis& axis, double unit) {
  const std::vector<double>& widths = axis.widths;
  std::vector<Rung<Real>> rungs;
  for (std::size_t k = 0; k < widths.size(); ++k) {
    const bool first = k == 0, last = k + 1 == widths.size();
    const int walls = (first && axis.walls.low == Wall::dirichlet) + (last && axis.walls.high == Wall::dirichlet);
    const bool linked = !last || axis.walls.high == Wall::periodic;
    const double link = linked ? 2 * unit / (widths[k] + widths[last ? 0 : k + 1]) : 0;
    rungs.push_back({static_cast<Real>(widths[k] / unit), static_cast<Real>(link),
                     static_cast<Real>(walls * 2 * unit / widths[k])});
  }
  return rungs;
}

template <class Real>
Buffer<Point<Real>> upload_pairs(Stream& stream, const std::vector<double>& values) {
  std::vector<Point<Real>> pairs;
  for (std::size_t i = 0; i < values.size(); i += 2)
    pairs.push_back({static_cast<Real>(values[i]), static_cast<Real>(values[i + 1])});
  return {stream, pairs};
}

}  // namespace

Layout::Layout(const PoissonGrid& grid)
    : cells(checked_extents(grid)),
      order(is_stretched(grid[0])   ? Int3{1, 2, 0}
            : is_stretched(grid[1]) ? Int3{0, 2, 1}
                                    : Int3{0, 1, 2}),
      singular(std::ranges::none_of(grid, has_dirichlet_wall)),
      row(cells[order[0]] + cells[order[0]] % 2),
      cell_strides{1, cells[0], cells[0] * cells[1]} {
  const PoissonAxis& last = grid[order[2]];
  eliminates = is_stretched(last) || !fft::is_smooth(static_cast<int>(cells[order[2]]));
  const int faster = std::min(order[1], order[2]), slower = std::max(order[1], order[2]);
  mode_strides[order[0]] = 1;
  mode_strides[faster] = row;
  mode_strides[slower] = row * cells[faster];
  unit = grid[order[0]].widths.front();
  scale = -unit * unit;
  for (int turn = 0; turn < (eliminates ? 2 : 3); ++turn) scale /= 2 * static_cast<double>(cells[order[turn]]);
}

template <class Real>
Tables<Real>::Tables(Stream& stream, const PoissonGrid& grid, const Layout& layout)
    : lateral(stream, lateral_eigenvalues<Real>(grid[layout.order[0]], grid[layout.order[1]], layout.unit)) {
  for (int turn = 0; turn < 3; ++turn) {
    const PoissonAxis& axis = grid[layout.order[turn]];
    foldings[turn] =
        axis.walls.low == Wall::periodic
            ? Folding<Real>::periodic()
            : Folding<Real>::between_walls(static_cast<int>(axis.widths.size()), axis.walls.high == Wall::dirichlet);
    rotations[turn] = upload_pairs<Real>(stream, mode_rotations(axis));
  }
  const PoissonAxis& last = grid[layout.order[2]];
  std::vector<double> fractions = last.widths;
  for (const double length = length_of(last); double& fraction : fractions) fraction /= length;
  shares = {stream, fractions};
  if (layout.eliminates) {
    const auto on_host = ladder<Real>(last, layout.unit);
    rungs = {stream, on_host};
    wrap = on_host.back().link;
  } else {
    last_eigenvalues = upload_pairs<Real>(stream, paired_eigenvalues(last, layout.unit));
  }
}

template struct Tables<float>;
template struct Tables<double>;

}  // namespace fieldfare::kernels::poisson
