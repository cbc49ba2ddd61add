// Gmsh's MSH files: versions 2.2 and 4.1, as text or binary. See docs/meshes.md.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "fieldfare/mesh/mesh.hpp"

namespace fieldfare::io::gmsh {

/// `unit` is that of the numbers in the file. Throws InputError, with the line or byte, for a file that is damaged or
/// that is not a mesh of tetrahedra.
mesh::Mesh read_mesh(const std::filesystem::path& path, const mesh::LengthUnit& unit = {});

/// `file` is the name for messages.
mesh::Mesh parse_mesh(std::string_view bytes, const std::string& file, const mesh::LengthUnit& unit = {});

}  // namespace fieldfare::io::gmsh
