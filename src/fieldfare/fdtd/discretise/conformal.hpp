// Metal surfaces that pass through cells, after Dey and Mittra.
//
// An edge stores its field times its open share, so that stored field times whole length is still its voltage. Its
// permittivity is then divided by that share, and the permeability of a face is multiplied by the face's. The scheme
// stays a passive network of capacitors and inductors, so the bound on the timestep holds as it is.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// Of entries for one edge, the first stays.
template <class Cut>
void sort_by_rank(std::vector<Cut>& cuts) {
  const auto key = [](const Cut& cut) { return rank(cut.edge); };
  std::ranges::stable_sort(cuts, {}, key);
  cuts.erase(std::ranges::unique(cuts, {}, key).begin(), cuts.end());
}

/// None in other tools' models, which keep their staircases.
Cuts find_cuts(const Model& model, const YeeGrid& grid, const Scene& scene, int threads);

/// Gives the edges and faces that the scene's cuts list their true lengths and areas.
void fit_curved_metal(const Model& model, const YeeGrid& grid, const Scene& scene, Filling& filling, int threads,
                      std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
