// What the second difference along one axis is made of. Lengths are in a unit that the caller chooses.
#pragma once

#include <vector>

#include "fieldfare/kernels/fft/factors.hpp"
#include "fieldfare/kernels/fft/fft.hpp"
#include "fieldfare/kernels/poisson/poisson.hpp"

namespace fieldfare::kernels::poisson {

/// Throws std::invalid_argument if the grid is not one that can be solved.
Extents checked_extents(const PoissonGrid& grid);

/// Widths that differ by no more than rounding count as equal.
bool is_stretched(const PoissonAxis& axis);
bool has_dirichlet_wall(const PoissonAxis& axis);
double length_of(const PoissonAxis& axis);

/// The transform that finds the modes of a uniform axis.
fft::Mirror mirror_for(Walls walls);

/// Of minus the second difference, for each output of that transform.
std::vector<double> eigenvalues(const PoissonAxis& axis, double unit);
/// The same with the two of each fft::Pair side by side.
std::vector<double> paired_eigenvalues(const PoissonAxis& axis, double unit);

/// For each fft::Pair, the cosine and sine of the turn from the waves of a folded line to its modes. None if the axis
/// is periodic.
std::vector<double> mode_rotations(const PoissonAxis& axis);

}  // namespace fieldfare::kernels::poisson
