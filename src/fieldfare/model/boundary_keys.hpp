// The keys of boundaries, heat sources and the mesh, and their checks.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

Keys declare(Boundary& boundary);
Keys declare(HeatSource& source);
Keys declare(MeshRequest& mesh);

/// Names those that have no name after their `on`.
void name_boundaries(Model& model);

/// Without waves, a sheet matters only as a conductor or as the place of a boundary.
void warn_of_idle_sheets(Model& model);

void check_boundaries(const Model& model);
void check_mesh(const Model& model);

}  // namespace fieldfare
