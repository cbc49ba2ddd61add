// Metal surfaces that pass through cells, after Dey and Mittra.
//
// An edge stores its field times its open share, so that stored field times whole length is still its voltage. Its
// permittivity is then divided by that share, and the permeability of a face is multiplied by the face's. The scheme
// stays a passive network of capacitors and inductors, so the bound on the timestep holds as it is.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// None in other tools' models, which keep their staircases.
Cuts find_cuts(const Model& model, const YeeGrid& grid, const Scene& scene, int threads);

/// Gives the edges and faces that the scene's cuts list their true lengths and areas.
void fit_curved_metal(const Model& model, const YeeGrid& grid, const Scene& scene, Filling& filling, int threads,
                      std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
