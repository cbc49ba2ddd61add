#include "fieldfare/io/vtk/appendix.hpp"

#include <bit>
#include <cctype>
#include <format>
#include <utility>

namespace fieldfare::io::vtk {

std::string safe_name(std::string_view name) {
  constexpr std::size_t longest = 80;
  std::string text(name.substr(0, longest));
  for (char& letter : text) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0 && letter != '-' && letter != '.') letter = '_';
  }
  return text;
}

std::string Appendix::add_bytes(std::string_view type, std::string_view name, std::size_t components, std::size_t size,
                                std::function<void(char*)> write) {
  blocks_.push_back({size, std::move(write)});
  const std::size_t offset = std::exchange(size_, size_ + sizeof(Block::size) + size);
  return std::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
                     "\n",
                     type, name, components, offset);
}

std::string Appendix::file(std::string_view type, std::string_view body) const {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::string_view ending = "\n</AppendedData>\n</VTKFile>\n";
  std::string text = std::format(R"({}<VTKFile type="{}" version="1.0" byte_order="LittleEndian" header_type="UInt64">)"
                                 "\n{}<AppendedData encoding=\"raw\">\n_",
                                 file_opening, type, body);
  std::size_t place = text.size();
  text.reserve(place + size_ + ending.size());
  text.resize(place + size_);
  for (const auto& [size, write] : blocks_) {
    std::memcpy(&text[place], &size, sizeof size);
    write(&text[place + sizeof size]);
    place += sizeof size + size;
  }
  text += ending;
  return text;
}

std::string rectilinear_file(Appendix& appendix, const std::array<std::vector<double>, 3>& coordinates,
                             std::string_view point_data) {
  const auto& [x, y, z] = coordinates;
  std::string body = std::format(
      "<RectilinearGrid WholeExtent=\"{0}\">\n<Piece Extent=\"{0}\">\n<PointData>\n{1}</PointData>\n<Coordinates>\n",
      std::format("0 {} 0 {} 0 {}", x.size() - 1, y.size() - 1, z.size() - 1), point_data);
  for (int axis = 0; axis < 3; ++axis)
    body += appendix.add<double>("Float64", std::array{"x", "y", "z"}[axis], 1, coordinates[axis]);
  return appendix.file("RectilinearGrid", body + "</Coordinates>\n</Piece>\n</RectilinearGrid>\n");
}

}  // namespace fieldfare::io::vtk
