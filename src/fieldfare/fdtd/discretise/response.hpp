// What the edges of a finished scheme do, circuits included.
#pragma once

#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

const Response& response_at(const Scheme& scheme, const Edge& edge);

/// The share of an increment that reaches the field within the step. A drive that stands for a current needs it.
double prompt_gain(double gain, const Circuit& circuit);

/// The complex relative permittivity of an electric edge, or permeability of a magnetic one, exactly as the update has
/// it: in a steady state, j 2 sin(pi f dt) times this times the field is the increment. Not for metal, nor for 0 Hz.
Complex relative_constant(const Scheme& scheme, const Response& response, double frequency);

}  // namespace fieldfare::fdtd
