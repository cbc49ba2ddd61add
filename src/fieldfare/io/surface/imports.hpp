// Bodies that come from files of triangles.
#pragma once

#include <filesystem>

#include "fieldfare/geometry/mesh.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::io {

/// Takes the path from the folder of the file that names it. Failing that, it looks for the path's last part in that
/// folder, with a warning. Throws InputError.
std::filesystem::path find_surface_file(const std::filesystem::path& name, const Origin& origin,
                                        std::vector<Warning>& warnings);

/// The same, but absolute, so that the saved model runs from any folder.
std::string find_input(const std::filesystem::path& name, const Origin& origin, std::vector<Warning>& warnings);

/// From an STL or PLY file, which its contents tell apart. Throws InputError.
std::shared_ptr<const Surface> read_surface(const std::filesystem::path& file, double metres_per_unit,
                                            const Origin& origin, std::vector<Warning>& warnings);

/// Throws InputError, naming the places, if the mesh has holes.
std::shared_ptr<const Surface> make_surface(Mesh mesh, double metres_per_unit, const Origin& origin,
                                            std::vector<Warning>& warnings);

/// Finds the file of each `import`, and loads all but STEP files, which are left to the mesher.
void load_imports(Model& model);

}  // namespace fieldfare::io
