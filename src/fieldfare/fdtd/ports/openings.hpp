// What wave ports ask of the domain, before it has a grid.
#pragma once

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

/// Gives every wave port its direction, and makes each wall that one lies on an open wall, so that the guide runs on
/// into an absorber. What the ports leave of a conducting wall becomes sheets. The domain's box must be known.
/// Throws InputError for a port that cannot lie where it does, and in a study that has no use for wave ports.
void open_walls_for_ports(Model& model);

}  // namespace fieldfare::fdtd
