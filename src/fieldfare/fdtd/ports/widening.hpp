// The box of an open line is only a window onto it, and one that is drawn small misses some of its field.
#pragma once

#include <optional>

#include "fieldfare/fdtd/ports/cross_section.hpp"

namespace fieldfare::fdtd {

/// The port's plane with room for the field of a line over a ground, if its box has less and can grow without
/// meeting other metal.
std::optional<PortPlane> widened_plane(const CrossSection& section, int modes, double top_frequency);

}  // namespace fieldfare::fdtd
