// The modes of an open line are solved inside a metal rim that the model does not have.
#pragma once

#include <span>
#include <vector>

#include "fieldfare/fdtd/ports/cross_section.hpp"

namespace fieldfare::fdtd {

/// Roughly the share of the line's power that flows beyond the rim, from the magnetic profile within it.
double share_beyond_rim(const CrossSection& section, std::span<const Complex> y);

/// The magnetic profiles with the current that returns on the rim led to the grounds instead: the conductors that are
/// no signals. They then drive a line without the rim, and read its true voltage, while the electric profiles still
/// read its true current.
Matrix without_rim_current(const CrossSection& section, const std::vector<Index>& signals, Matrix y);

}  // namespace fieldfare::fdtd
