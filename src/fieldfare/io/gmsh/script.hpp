// The Gmsh script that builds a scene. It holds numbers and our own words only, never a user's text.
#pragma once

#include <string>

#include "fieldfare/io/gmsh/scene.hpp"

namespace fieldfare::io::gmsh {

/// Leaves a volume wherever there are to be cells, cut along every body, sheet and imprint, and all joined.
std::string geometry_script(const Scene& scene);

}  // namespace fieldfare::io::gmsh
