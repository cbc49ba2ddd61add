// From a stepper's recordings to the traces of the results.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/fdtd/studies/monitors.hpp"
#include "fieldfare/post/results.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

/// The open-circuit voltage at which a port offers 1 W, as a peak value.
double one_watt_source(const Port& port);

/// A pulse has nothing at 0 Hz, so that frequency is taken as the limit: a millionth of the top of the band.
std::vector<double> lift_from_zero(std::vector<double> frequencies, const Band& band);

/// For fields, in which rounding would swamp that limit.
std::vector<double> above_zero(std::vector<double> frequencies);

Trace read_trace(const PlacedProbe& probe, const Scheme& scheme, const std::vector<Recording>& recordings);

}  // namespace fieldfare::fdtd
