// The spacing factors of each axis, and the walls and absorbers at its ends.
#pragma once

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

std::array<Axis, 3> make_axes(const Model& model, const YeeGrid& grid, const Scene& scene, double timestep);

/// For absorbers that lie inside the given grid: materials lose their loss there, unless they conduct like metal.
void remove_loss_in_absorbers(const Model& model, const YeeGrid& grid, NodeMap<Substance>& substances);

}  // namespace fieldfare::fdtd
