// No field gets out of a closed guide, so the air round it need not be stepped.
#pragma once

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// If metal on the grid seals every source off from the padding, replaces that and its absorbers by a cell and a pec
/// wall. The model must have all its lines, and those that are left stay where they are.
void drop_dead_padding(Model& model, int threads);

}  // namespace fieldfare::fdtd
