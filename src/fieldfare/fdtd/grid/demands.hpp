// What the shapes, ports and wavelengths of a model ask of each axis.
#pragma once

#include "fieldfare/fdtd/grid/survey.hpp"

namespace fieldfare::fdtd {

Demands gather_demands(const Survey& survey);

}  // namespace fieldfare::fdtd
