#include "fieldfare/kernels/poisson/axes.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "fieldfare/kernels/fft/arguments.hpp"
#include "fieldfare/kernels/fft/ends.hpp"

namespace fieldfare::kernels {

PoissonAxis::PoissonAxis(Index cells, double spacing, Walls walls)
    : widths(fft::count_points({cells, 1, 1}), spacing), walls(walls) {}

namespace poisson {
namespace {

int shift_of(const PoissonAxis& axis) { return mirror_for(axis.walls) == fft::Mirror::shifted ? 1 : 0; }

}  // namespace

Extents checked_extents(const PoissonGrid& grid) {
  for (int i = 0; i < 3; ++i) {
    const PoissonAxis& axis = grid[i];
    const char name = "xyz"[i];
    for (const double width : axis.widths) {
      if (std::isfinite(width) && width > 0) continue;
      throw std::invalid_argument(
          std::format("A cell of the {} axis has the width {}. Widths must be positive.", name, width));
    }
    if ((axis.walls.low == Wall::periodic) != (axis.walls.high == Wall::periodic)) {
      throw std::invalid_argument(std::format("The {} axis is periodic at one end only.", name));
    }
  }
  if (std::ranges::count_if(grid, is_stretched) > 1) {
    throw std::invalid_argument("Only one axis may be stretched. The others must have cells of equal width.");
  }
  return {std::ssize(grid[0].widths), std::ssize(grid[1].widths), std::ssize(grid[2].widths)};
}

bool is_stretched(const PoissonAxis& axis) {
  if (axis.widths.empty()) return false;
  const auto [least, most] = std::ranges::minmax(axis.widths);
  return most > least * (1 + 1e-11);
}

bool has_dirichlet_wall(const PoissonAxis& axis) {
  return axis.walls.low == Wall::dirichlet || axis.walls.high == Wall::dirichlet;
}

double length_of(const PoissonAxis& axis) {
  // The sum of the departures from one width is exact on a uniform axis, however long.
  const double first = axis.widths.front();
  const auto add = [first](double sum, double width) { return sum + (width - first); };
  return first * static_cast<double>(axis.widths.size()) +
         std::accumulate(axis.widths.begin(), axis.widths.end(), 0.0, add);
}

fft::Mirror mirror_for(Walls walls) { return walls.low == walls.high ? fft::Mirror::whole : fft::Mirror::shifted; }

std::vector<double> eigenvalues(const PoissonAxis& axis, double unit) {
  const Index n = std::ssize(axis.widths);
  const double spacing = length_of(axis) / static_cast<double>(n) / unit;
  std::vector<double> values(n);
  for (Index k = 0; k < n; ++k) {
    // A Dirichlet wall at the low end comes with alternating signs, which reverse the order of the modes.
    Index quarter_waves = axis.walls.low == Wall::periodic ? 4 * k : 2 * k + shift_of(axis);
    if (axis.walls.low == Wall::dirichlet) quarter_waves = 2 * n - quarter_waves;
    values[k] = std::pow(2 * fft::root_of_unity(quarter_waves, 8 * n).im / spacing, 2);
  }
  return values;
}

std::vector<double> paired_eigenvalues(const PoissonAxis& axis, double unit) {
  const std::vector<double> values = eigenvalues(axis, unit);
  const int n = static_cast<int>(values.size());
  std::vector<double> paired;
  for (int k = 0; 2 * k < n; ++k) {
    const fft::Pair pair = fft::pair_at(k, n, shift_of(axis));
    paired.insert(paired.end(), {values[pair.low], values[pair.high]});
  }
  return paired;
}

std::vector<double> mode_rotations(const PoissonAxis& axis) {
  std::vector<double> rotations;
  if (axis.walls.low == Wall::periodic) return rotations;
  const Index n = std::ssize(axis.widths);
  for (Index k = 0; 2 * k < n; ++k) {
    const auto [cosine, sine] = fft::root_of_unity(2 * k + shift_of(axis), 8 * n);
    rotations.insert(rotations.end(), {cosine, sine});
  }
  return rotations;
}

}  // namespace poisson
}  // namespace fieldfare::kernels
