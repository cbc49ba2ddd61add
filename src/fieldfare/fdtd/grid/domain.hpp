#pragma once

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// Of all shapes, ports, elements, sources and monitors.
Box bounds_of_contents(const Model& model);

/// The box that the grid fills: the ends of the given lines, else the given box, else all that the model holds with
/// padding at the walls that absorb. Throws InputError if it is flat.
Box choose_domain(const Model& model);

/// No field gets into a background of metal, so a domain that is left to its default ends in walls of that metal.
void close_walls_in_metal(Model& model);

}  // namespace fieldfare::fdtd
