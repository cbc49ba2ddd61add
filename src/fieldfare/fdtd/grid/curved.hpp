// What wires, round bodies, slanted sides and imported bodies ask of the axes.
#pragma once

#include "fieldfare/fdtd/grid/survey.hpp"

namespace fieldfare::fdtd {

void add_curved_demands(const Survey& survey, Demands& demands);

}  // namespace fieldfare::fdtd
