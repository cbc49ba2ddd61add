#pragma once

#include <string_view>

#include "fieldfare/geometry/mesh.hpp"

namespace fieldfare::io {

/// From the bytes of an STL file, as text or binary. Throws InputError.
Mesh parse_stl(std::string_view bytes);

}  // namespace fieldfare::io
