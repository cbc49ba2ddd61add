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
  /// Those currents crowd into the box, which raises the inductance by as much as the rim lowers it. This form in the
  /// weights of the samples gives that excess, over the permeability of vacuum.
  Matrix excess;
  double radius = 0;          ///< Of the round rim that would do the same.
  double electric_ratio = 0;  ///< The share that the rim adds to the capacitance, over that which it takes from L.
};

/// The first sample must be that of the lowest frequency.
Rimless without_rim(const CrossSection& section, const std::vector<Index>& signals, const Profiles& samples);

}  // namespace fieldfare::fdtd
