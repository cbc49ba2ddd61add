// Plane waves that exist only inside a box: drives on its faces part the total field from the scattered field.
#pragma once

#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/radiation/enclosure.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"

namespace fieldfare::fdtd {

struct PlacedPlaneWave {
  Index steps = 0;   ///< After these, all its drives have ended.
  double delay = 0;  ///< The time by which the wave at the origin of coordinates lags the pulse.
};

/// Throws InputError if a shape is not inside the wave's box, or if the walls or the background cannot carry it.
void require_placeable(const Model& model, const PlaneWave& wave, const Scheme& scheme);

/// Adds the drives and the waveforms of a wave that carries a study's pulse. Throws as `require_placeable` does.
PlacedPlaneWave place_plane_wave(const Model& model, const PlaneWave& wave, const Pulse& pulse,
                                 Discretisation& discretisation);

/// Adds the drives and the waveforms of all waves of a model with its own signal, and lengthens `signal_steps`.
void place_plane_waves(const Model& model, Discretisation& discretisation, std::vector<Warning>& warnings);

/// The wave's direction as a unit vector, without the components that only rounding has left.
Vec3 travel_direction(const PlaneWave& wave);

/// Where the wave's box lies in a model with a pulse.
Enclosure total_field_region(const Model& model, const YeeGrid& grid, const PlaneWave& wave);

/// Warns of point and flux monitors that mix the total field with the scattered one, or get the latter unasked.
void check_monitors_against(const Model& model, const YeeGrid& grid, const PlaneWave& wave,
                            std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
