// Meshes a model's shapes by running the `gmsh` program. See docs/meshes.md.
#pragma once

#include "fieldfare/mesh/mesh.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::io::gmsh {

/// The groups of the mesh are these. An unnamed shape is called `shapes[i]`, as in its origin's key.
///
/// | Dimension | Name | `material` | Holds |
/// |---|---|---|---|
/// | 3 | a shape's | its own | What later shapes have left of it |
/// | 3 | `background` | the domain's | The rest of the domain |
/// | 2 | a shape's | its own | A sheet, or a body's exposed faces: those that touch no other body's cells |
/// | 2 | `NAME.xmin` to `NAME.zmax` | | Those of its faces, exposed or not, that lie in that side of its bounds |
/// | 2 | `domain.xmin` to `domain.zmax` | | The domain's walls, if there is a background |
///
/// Each cell is in exactly one volume group, and shapes that share a name have a group each. In electrostatics a
/// conductor has no cells and no volume group, and all its faces are exposed. The boxes of the model's selections are
/// imprinted: faces, edges and vertices of the mesh lie wholly in them or wholly outside.
///
/// Throws InputError if `gmsh` is missing or fails.
mesh::Mesh mesh_shapes(const Model& model);

}  // namespace fieldfare::io::gmsh
