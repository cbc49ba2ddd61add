// The band that a model is solved over, and how its materials shorten the waves.
#pragma once

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

struct Wavelengths {
  double at_surface = 0;  ///< Of all fields, those that only decay into the material too.
  double in_bulk = 0;     ///< Of the waves that travel in it.
};

/// Over the band, and no longer than in vacuum.
Wavelengths shortest_wavelengths(const Material& material, const Band& band);

/// By how much the material shortens a wave, or the depth of its decay, along the worst axis. It is 1 for a metal.
double refractive_index(const Material& material, double frequency);

/// The largest refractive index of the background and the shapes.
double largest_index(const Model& model, double frequency);

/// Whether waves leave through the wall.
inline bool absorbs(const Wall& wall) { return wall.kind == WallKind::open || wall.kind == WallKind::mur; }
bool is_closed(const Domain& domain);

/// Whether the study asks for a number of modes and leaves open how high they lie.
bool counts_modes(const Study& study);

/// Holds the frequencies of the study and its monitors. Where the study only counts modes, its top is an estimate
/// from the domain's box, which must then be known. Throws InputError if the model gives no clue to its band.
Band study_band(const Model& model);

}  // namespace fieldfare::fdtd
