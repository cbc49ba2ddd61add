// Pictures of meshes and of the fields on them, as HTML.
#pragma once

#include <string>

#include "fieldfare/mesh/mesh.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/static_results.hpp"

namespace fieldfare::io::report {

/// Its surface, with a colour for each boundary. In electrostatics the near side is left out, to show the conductors.
/// The engine must have accepted the two.
std::string draw_mesh(const Model& model, const mesh::Mesh& mesh);

/// The temperature, the stress or the first modes, on the surface. Empty for other fields.
std::string draw_fields(const MeshFields& fields);

}  // namespace fieldfare::io::report
