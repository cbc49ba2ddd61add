// Losses as the time domain can hold them: the band that they are fitted over, and the fit of a loss tangent.
#pragma once

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// Where a model wants results.
struct LossBand {
  double from = 0;  ///< Above 0 Hz.
  double to = 0;
  bool holds_zero = false;

  [[nodiscard]] double centre() const { return ((holds_zero ? 0 : from) + to) / 2; }
};

/// Absent if the model names no frequency.
std::optional<LossBand> loss_band(const Model& model);

/// The material with its loss tangent turned into a conductivity and the fewest Debye poles that meet the study's
/// tolerance. Its permittivity is exact at the centre of the band.
Material causal_material(const Model& model, const Material& material);

/// Far below its damping, the Drude term of a metal is a conductivity. As such it needs neither a pole nor cells within
/// its skin depth.
void simplify_drude_metals(Model& model);

}  // namespace fieldfare::fdtd
