// Plane waves that exist only inside a box: drives on its faces part the total field from the scattered field.
#pragma once

#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"

namespace fieldfare::fdtd {

struct PlacedPlaneWave {
  Index steps = 0;   ///< After these, all its drives have ended.
  double delay = 0;  ///< The time by which the wave at the origin of coordinates lags the pulse.
};

/// Adds the drives and the waveforms of a wave that carries a study's pulse. Throws InputError if a shape crosses a
/// face of its box, or if the walls or the background cannot carry it.
PlacedPlaneWave place_plane_wave(const Model& model, const PlaneWave& wave, const Pulse& pulse,
                                 Discretisation& discretisation);

/// Adds the drives and the waveforms of all waves of a model with its own signal, and lengthens `signal_steps`.
void place_plane_waves(const Model& model, Discretisation& discretisation, std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
