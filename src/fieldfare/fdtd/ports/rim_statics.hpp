// What the rim of an open line's box does to its static L and C, by Laplace's equation with and without it.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/ports/cross_section.hpp"

namespace fieldfare::fdtd {

/// Each is a share of the value within a metal rim.
struct RimStatics {
  double crowding = 0;    ///< The rise in inductance if the rim is a magnetic wall instead.
  double inductance = 0;  ///< Its rise if there is no rim.
  double elastance = 0;   ///< The same for the reciprocal of the capacitance.
};

/// `currents` are those of a mode on all conductors of the guide. Materials are taken at the frequency.
RimStatics rim_statics(const CrossSection& section, const std::vector<Index>& signals,
                       std::span<const Complex> currents, double frequency);

}  // namespace fieldfare::fdtd
