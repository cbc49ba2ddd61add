// The modes of an open line are solved inside a metal rim that the model does not have.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/ports/mode_solver.hpp"

namespace fieldfare::fdtd {

bool meets_rim(const CrossSection& section, const SectionEdge& edge);

/// Roughly the share of the line's power that flows beyond the rim, from the magnetic profile within it.
double share_beyond_rim(const CrossSection& section, std::span<const Complex> y);

/// What takes one mode from the line with the rim to the line without it.
struct Rimless {
  /// The magnetic profiles with the current that returns on the rim led to the grounds instead: the conductors that are
  /// no signals. They drive the open line and read its true voltage, while the electric ones still read its current.
  Matrix magnetic;
  /// Those currents crowd into the box, which raises the inductance by about as much as the rim lowers it. This form in
  /// the weights of the samples gives half the sum of both, over the permeability of vacuum.
  Matrix excess;
  double radius = 0;  ///< Of the round rim that would do the same.
  /// The shares that the rim takes from L and adds to C, over the excess as a share of L. They are those of the static
  /// field, and the excess tells how both fade as the mode draws in.
  double magnetic_ratio = 1;
  double electric_ratio = 0;
};

/// The first sample must be that of the lowest frequency. Materials are taken at `frequency`.
Rimless without_rim(const CrossSection& section, const std::vector<Index>& signals, const Profiles& samples,
                    double frequency);

}  // namespace fieldfare::fdtd
