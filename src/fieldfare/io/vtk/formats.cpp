#include "fieldfare/io/vtk/formats.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace fieldfare::io::vtk {
namespace {

/// The numbers that follow the XML.
class Appendix {
 public:
  /// Returns the element that refers to them.
  template <class Value>
  std::string add(std::string_view type, std::string_view name, std::size_t components, std::span<const Value> values) {
    const std::size_t offset = bytes_.size();
    const std::uint64_t size = values.size_bytes();
    bytes_.append(reinterpret_cast<const char*>(&size), sizeof size);
    bytes_.append(reinterpret_cast<const char*>(values.data()), size);
    return fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
                       "\n",
                       type, name, components, offset);
  }

  [[nodiscard]] std::string file(std::string_view type, std::string_view body) const {
    static_assert(std::endian::native == std::endian::little);
    return fmt::format(
        "<?xml version=\"1.0\"?>\n"
        R"(<VTKFile type="{}" version="1.0" byte_order="LittleEndian" header_type="UInt64">)"
        "\n{}<AppendedData encoding=\"raw\">\n_{}\n</AppendedData>\n</VTKFile>\n",
        type, body, bytes_);
  }

 private:
  std::string bytes_;
};

std::vector<float> interleaved(const std::vector<float>& values, std::size_t points) {
  const std::size_t components = values.size() / points;
  std::vector<float> result(values.size());
  for (std::size_t point = 0; point < points; ++point) {
    for (std::size_t c = 0; c < components; ++c) result[point * components + c] = values[c * points + point];
  }
  return result;
}

}  // namespace

std::string format_rectilinear(const std::array<std::vector<double>, 3>& coordinates,
                               std::span<const PointArray> arrays) {
  const auto& [x, y, z] = coordinates;
  const std::size_t points = x.size() * y.size() * z.size();
  Appendix appendix;
  std::string body = fmt::format("<RectilinearGrid WholeExtent=\"{0}\">\n<Piece Extent=\"{0}\">\n<PointData>\n",
                                 fmt::format("0 {} 0 {} 0 {}", x.size() - 1, y.size() - 1, z.size() - 1));
  for (const auto& [name, values] : arrays)
    body += appendix.add<float>("Float32", name, values.size() / points, interleaved(values, points));
  body += "</PointData>\n<Coordinates>\n";
  for (int axis = 0; axis < 3; ++axis)
    body += appendix.add<double>("Float64", std::array{"x", "y", "z"}[axis], 1, coordinates[axis]);
  return appendix.file("RectilinearGrid", body + "</Coordinates>\n</Piece>\n</RectilinearGrid>\n");
}

std::string format_segments(std::span<const Vec3> ends) {
  std::vector<Index> connectivity(ends.size());
  std::iota(connectivity.begin(), connectivity.end(), 0);
  std::vector<Index> offsets;
  for (Index end = 2; end <= std::ssize(ends); end += 2) offsets.push_back(end);
  Appendix appendix;
  std::string body = fmt::format("<PolyData>\n<Piece NumberOfPoints=\"{}\" NumberOfLines=\"{}\">\n<Points>\n",
                                 ends.size(), offsets.size());
  body += appendix.add("Float64", "points", 3, ends) + "</Points>\n<Lines>\n";
  body += appendix.add<Index>("Int64", "connectivity", 1, connectivity);
  body += appendix.add<Index>("Int64", "offsets", 1, offsets);
  return appendix.file("PolyData", body + "</Lines>\n</Piece>\n</PolyData>\n");
}

}  // namespace fieldfare::io::vtk
