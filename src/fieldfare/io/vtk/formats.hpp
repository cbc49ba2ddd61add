// VTK's XML files, with their numbers appended as raw bytes.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::io::vtk {

struct PointArray {
  std::string name;           ///< Plain letters: it is not escaped.
  std::vector<float> values;  ///< [component][k][j][i]
};

/// A .vtr file.
std::string format_rectilinear(const std::array<std::vector<double>, 3>& coordinates,
                               std::span<const PointArray> arrays);

/// A .vtp file of straight lines, each between two successive points.
std::string format_segments(std::span<const Vec3> ends);

/// Whether the file holds one of these.
bool is_our_file(const std::filesystem::path& file);

}  // namespace fieldfare::io::vtk
