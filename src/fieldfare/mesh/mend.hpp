#pragma once

#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::mesh {

/// Makes curved cells straighter, by as little as will do, until the Jacobian's determinant of each keeps a twentieth
/// of its size throughout. Gives the number of nodes that have moved.
int mend_curved_cells(Mesh& mesh);

}  // namespace fieldfare::mesh
