// How materials respond at a frequency, as the model states it. The time factor is exp(+j w t).
#pragma once

#include "fieldfare/model/material.hpp"

namespace fieldfare {

/// Relative, with every loss and pole. The frequency must be above 0.
Complex permittivity(const Material& material, int axis, double frequency);
Complex permeability(const Material& material, int axis, double frequency);

/// At 0 Hz, without loss. A Drude term, which is a conductivity there, is left out.
Vec3 static_permittivity(const Material& material);

/// The factor that `loss_tangent` puts on `permittivity`: 1 - j tan(delta) at all frequencies, or with a reference
/// frequency the wideband Debye law of Djordjevic and Sarkar, whose poles spread from 1 kHz to 1 THz.
Complex loss_factor(const Material& material, double frequency);

/// Of a good conductor, along the axis on which it is least.
double skin_depth(const Material& material, double frequency);

/// Whether fields up to this frequency stay in a skin, so that a grid need follow only the material's surface.
/// It holds for a perfect conductor, and obeys `conductor_model`.
bool is_surface_conductor(const Material& material, double top_frequency);

/// Whether it is perfect or conducts as metals do. In electrostatics such a body has one potential and no field.
bool is_metal(const Material& material);

/// Whether the wall is a conductor, with or without loss.
constexpr bool conducts(WallKind kind) { return kind == WallKind::pec || kind == WallKind::metal; }

}  // namespace fieldfare
