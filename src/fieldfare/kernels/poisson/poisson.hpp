// A direct solver of Poisson's equation on a box of cells, on a CPU or a GPU. See docs/poisson.md.
#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <stdexcept>
#include <vector>

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"

namespace fieldfare::kernels {

/// On the outer face of the last cell, the solution goes on from the far side, is zero, or has no slope.
enum class Wall { periodic, dirichlet, neumann };

/// The two ends of an axis. Both are periodic, or neither.
struct Walls {
  Walls(Wall both = Wall::periodic) : low(both), high(both) {}
  Walls(Wall low, Wall high) : low(low), high(high) {}

  Wall low, high;
};

struct PoissonAxis {
  PoissonAxis() = default;
  PoissonAxis(Index cells, double spacing, Walls walls);
  /// An axis that may be stretched.
  PoissonAxis(std::vector<double> widths, Walls walls) : widths(std::move(widths)), walls(walls) {}

  std::vector<double> widths;  ///< Of its cells.
  Walls walls;
};

/// x, y and z. Cell (i, j, k) lies at i + nx (j + ny k), and its value belongs to its centre.
using PoissonGrid = std::array<PoissonAxis, 3>;

/// With no Dirichlet wall, the right side's mean over the volume must be zero, and is not.
class NoSolution : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A plan to solve laplacian(u) = f, by the seven-point finite volumes of one grid. It serves any stream of its device,
/// and the stream that made it outlives it. A bad grid, wrong sizes and arrays that overlap without being the same
/// throw std::invalid_argument.
template <std::floating_point Real>
class Poisson {
 public:
  /// At most one axis is stretched.
  Poisson(Stream& stream, const PoissonGrid& grid);
  Poisson(Poisson&&) noexcept;
  Poisson& operator=(Poisson&&) noexcept;
  ~Poisson();

  /// No wall is Dirichlet. Solutions then have the mean zero.
  [[nodiscard]] bool is_singular() const;

  /// `u` may be `f`. On a singular grid this waits for a check of f, and throws NoSolution if its mean is more than
  /// sqrt(epsilon) times the mean of |f|. That leaves f as it was.
  void solve(Stream& stream, Span<const Real> f, Span<Real> u);

  /// The same, except that on a singular grid it solves for f less its mean. It never waits, and suits a
  /// preconditioner.
  void apply_inverse(Stream& stream, Span<const Real> f, Span<Real> u) const;

  // The three passes of `apply_inverse`, for a grid that comes in pieces. Only z may be stretched. The modes are an
  // array of mode_row_size() x ny x nz, and may be the cells' own array if nx is even.

  [[nodiscard]] Index mode_row_size() const;
  /// Takes any number of whole planes of constant z.
  void to_modes(Stream& stream, Span<const Real> f, Span<Real> modes) const;
  /// Takes some rows, from `first_row` on, of every plane: an array of mode_row_size() x rows x nz.
  void solve_modes(Stream& stream, Index first_row, Span<Real> modes) const;
  /// Takes whole planes again, and leaves no useful values in the modes.
  void from_modes(Stream& stream, Span<Real> modes, Span<Real> u) const;

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace fieldfare::kernels
