// The grids of a run, from coarse to fine. Two axes have equal cells, as the FFT needs; the third is graded.
#pragma once

#include <vector>

#include "fieldfare/fdtd/electrostatics/scene.hpp"

namespace fieldfare::fdtd::statics {

/// Potentials belong to the centres of the cells, and are numbered with x fastest.
struct Cells {
  std::array<std::vector<double>, 3> faces;
  /// Moved by a hair, so that no line through them lies in a face of a shape.
  std::array<std::vector<double>, 3> centres;
  std::array<std::vector<double>, 3> widths;
  double size = 0;  ///< Of the cells at the shapes, at most.

  [[nodiscard]] int count(int axis) const { return static_cast<int>(centres[axis].size()); }
  [[nodiscard]] Index stride(int axis) const { return axis == 0 ? 1 : count(axis - 1) * stride(axis - 1); }
  [[nodiscard]] Index total() const { return stride(3); }
};

/// An error estimate takes so many grids.
inline constexpr std::size_t least_grids = 3;

/// Throws InputError if a conductor is narrower than the finest cells.
std::vector<Cells> plan_grids(const Model& model, const Scene& scene);

}  // namespace fieldfare::fdtd::statics
