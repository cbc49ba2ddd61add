#include "fieldfare/io/vtk/formats.hpp"

#include <bit>
#include <cstring>
#include <format>
#include <fstream>
#include <functional>
#include <numeric>
#include <utility>

namespace fieldfare::io::vtk {
namespace {

constexpr std::string_view opening = "<?xml version=\"1.0\"?>\n<!-- Written by fieldfare -->\n";

/// The numbers that follow the XML. They are copied only once, into the file, so they must outlive it.
class Appendix {
 public:
  /// Returns the element that refers to them. They come one component after the other, and are stored point by point.
  template <class Value>
  std::string add(std::string_view type, std::string_view name, std::size_t components, std::span<const Value> values) {
    const std::size_t offset = std::exchange(size_, size_ + sizeof(std::uint64_t) + values.size_bytes());
    writers_.push_back([=](char* bytes) {
      const std::uint64_t size = values.size_bytes();
      std::memcpy(bytes + offset, &size, sizeof size);
      char* to = bytes + offset + sizeof size;
      const std::size_t points = values.size() / components;
      for (std::size_t point = 0; point < points; ++point) {
        for (std::size_t c = 0; c < components; ++c, to += sizeof(Value))
          std::memcpy(to, &values[c * points + point], sizeof(Value));
      }
    });
    return std::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
                       "\n",
                       type, name, components, offset);
  }

  [[nodiscard]] std::string file(std::string_view type, std::string_view body) const {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::string_view ending = "\n</AppendedData>\n</VTKFile>\n";
    std::string text =
        std::format(R"({}<VTKFile type="{}" version="1.0" byte_order="LittleEndian" header_type="UInt64">)"
                    "\n{}<AppendedData encoding=\"raw\">\n_",
                    opening, type, body);
    const std::size_t start = text.size();
    text.reserve(start + size_ + ending.size());
    text.resize(start + size_);
    for (const auto& write : writers_) write(&text[start]);
    text += ending;
    return text;
  }

 private:
  std::vector<std::function<void(char* bytes)>> writers_;
  std::size_t size_ = 0;
};

}  // namespace

std::string format_rectilinear(const std::array<std::vector<double>, 3>& coordinates,
                               std::span<const PointArray> arrays) {
  const auto& [x, y, z] = coordinates;
  const std::size_t points = x.size() * y.size() * z.size();
  Appendix appendix;
  std::string body = std::format("<RectilinearGrid WholeExtent=\"{0}\">\n<Piece Extent=\"{0}\">\n<PointData>\n",
                                 std::format("0 {} 0 {} 0 {}", x.size() - 1, y.size() - 1, z.size() - 1));
  for (const auto& [name, values] : arrays)
    body += appendix.add<float>("Float32", name, values.size() / points, values);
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
  std::string start(opening.size(), '\0');
  return is_regular_file(file) && std::ifstream(file).read(start.data(), std::ssize(start)) && start == opening;
}

}  // namespace fieldfare::io::vtk
