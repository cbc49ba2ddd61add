// Which of a guide's modes are a wave port's, in which order, and with which sign.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/fdtd/ports/mode_solver.hpp"

namespace fieldfare::fdtd {

struct ModeChoice {
  double frequency = 0;  ///< At which it was made.
  /// The port's modes come first. Any more are twins of the last, which must be followed with it.
  Profiles profiles;
  std::vector<Cluster> clusters;
  std::vector<Index> signals;    ///< The conductors whose line modes are the first modes, one for each.
  bool ambiguous = false;        ///< Another conductor could as well have been the last signal.
  std::optional<Profiles> next;  ///< Of a hollow guide: the first mode that is left out, twins apart.
};

/// Throws InputError if the grid has fewer than `count` modes.
ModeChoice choose_modes(const CrossSection& section, int count, double band_centre);

/// Scales each mode, keeping its sign. That of a line carries 1 A on the signal conductors, as the root of the sum of
/// squares. That of a hollow guide has an integral of E^2 of 1, so that its impedance is the wave impedance.
void normalise(Profiles& profiles, const CrossSection& section, const std::vector<Index>& signals);

}  // namespace fieldfare::fdtd
