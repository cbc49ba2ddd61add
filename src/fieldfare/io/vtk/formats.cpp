#include "fieldfare/io/vtk/formats.hpp"

#include <format>
#include <fstream>
#include <numeric>

#include "fieldfare/io/vtk/appendix.hpp"

namespace fieldfare::io::vtk {

std::string format_rectilinear(const std::array<std::vector<double>, 3>& coordinates,
                               std::span<const PointArray> arrays) {
  const std::size_t points = coordinates[0].size() * coordinates[1].size() * coordinates[2].size();
  Appendix appendix;
  std::string point_data;
  for (const auto& [name, values] : arrays)
    point_data += appendix.add<float>("Float32", name, values.size() / points, values);
  return rectilinear_file(appendix, coordinates, point_data);
}

std::string format_segments(std::span<const Vec3> ends) {
  std::vector<Index> connectivity(ends.size());
  std::iota(connectivity.begin(), connectivity.end(), 0);
  std::vector<Index> offsets;
  for (Index end = 2; end <= std::ssize(ends); end += 2) offsets.push_back(end);
  std::vector<double> coordinates;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Vec3& end : ends) coordinates.push_back(end[axis]);
  }
  Appendix appendix;
  std::string body = std::format("<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfLines=\"{}\">\n<Points>\n",
                                 ends.size(), offsets.size());
  body += appendix.add<double>("Float64", "points", 3, coordinates) + "</Points>\n<Lines>\n";
  body += appendix.add<Index>("Int64", "connectivity", 1, connectivity);
  body += appendix.add<Index>("Int64", "offsets", 1, offsets);
  return appendix.file("PolyData", body + "</Lines>\n</Piece>\n</PolyData>\n");
}

bool is_our_file(const std::filesystem::path& file) {
  std::string start(file_opening.size(), '\0');
  return is_regular_file(file) && std::ifstream(file).read(start.data(), std::ssize(start)) && start == file_opening;
}

}  // namespace fieldfare::io::vtk
