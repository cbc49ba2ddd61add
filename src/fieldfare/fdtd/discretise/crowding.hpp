// How much loss the current beside a metal edge causes, where it crowds into less than a cell.
#pragma once

#include "fieldfare/fdtd/discretise/exposed.hpp"
#include "fieldfare/fdtd/discretise/rim_bearings.hpp"

namespace fieldfare::fdtd {

/// What the grid cannot show of a conductor's cross-section.
struct Section {
  double thickness = 0;
  int normal = 2;           ///< Of a sheet.
  double radius = 0;        ///< Of a rod.
  double straightness = 1;  ///< The length of a rod over that of its staircase.
};

/// For each open flank, its loss over that of flat metal under the same field.
std::array<double, 4> flank_weights(const ExposedRun& run, const Section& section);

/// The same where the surface is smooth, and only the grid makes a step of it.
std::array<double, 4> slope_weights(const ExposedRun& run);

/// The same for all flanks within two cells of a tilted sheet's rim.
double tilted_rim_weight(const ExposedRun& run, const Section& section);

/// The same for an edge on the staircase of a sheet's slanted rim.
std::array<double, 4> slanted_rim_weights(const ExposedRun& run, const Section& section, const Bearing& rim);
/// Its `sheet_share`, such that an even current along the rim meets the true resistance.
double slanted_rim_share(const ExposedRun& run, const Section& section, const Bearing& rim);

}  // namespace fieldfare::fdtd
