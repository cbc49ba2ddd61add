// The band that the ports of a model are driven over.
#pragma once

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/spectrum.hpp"
#include "fieldfare/post/tdr.hpp"

namespace fieldfare::fdtd {

/// By default it rises in a period at the top of the study's band.
Step step_of(const TdrMonitor& monitor, const Model& model);

/// Holds the study's band and that of each step. A model far smaller than the wavelength gets a wider one: it answers a
/// short pulse just as well as a long one, and much sooner.
Band pulse_band(const Model& model, double timestep);

}  // namespace fieldfare::fdtd
