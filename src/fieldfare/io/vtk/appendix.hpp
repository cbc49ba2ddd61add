// What our VTK files share: XML, and after it the numbers as raw bytes.
#pragma once

#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare::io::vtk {

inline constexpr std::string_view file_opening = "<?xml version=\"1.0\"?>\n<!-- Written by fieldfare -->\n";

/// With only letters that are safe in XML and in the name of a file.
std::string safe_name(std::string_view name);

/// The numbers that follow the XML. They are copied only once, into the file, so they must outlive it.
/// Each addition returns the element that refers to it.
class Appendix {
 public:
  /// The values come one component after the other, and are stored point by point.
  template <class Value>
  std::string add(std::string_view type, std::string_view name, std::size_t components, std::span<const Value> values) {
    return add_bytes(type, name, components, values.size_bytes(), [=](char* to) {
      const std::size_t points = values.size() / components;
      for (std::size_t point = 0; point < points; ++point) {
        for (std::size_t c = 0; c < components; ++c, to += sizeof(Value))
          std::memcpy(to, &values[c * points + point], sizeof(Value));
      }
    });
  }

  /// Some rows of values that come point by point.
  template <class Value>
  std::string add_rows(std::string_view type, std::string_view name, std::size_t components,
                       std::span<const Value> values, std::span<const Index> rows) {
    const std::size_t width = components * sizeof(Value);
    return add_bytes(type, name, components, rows.size() * width, [=](char* to) {
      for (std::size_t i = 0; i < rows.size(); ++i) std::memcpy(to + i * width, &values[rows[i] * components], width);
    });
  }

  [[nodiscard]] std::string file(std::string_view type, std::string_view body) const;

 private:
  struct Block {
    std::uint64_t size = 0;
    std::function<void(char* bytes)> write;
  };

  std::string add_bytes(std::string_view type, std::string_view name, std::size_t components, std::size_t size,
                        std::function<void(char* bytes)> write);

  std::vector<Block> blocks_;
  std::size_t size_ = 0;
};

/// A .vtr file, from the elements of arrays that are in the appendix.
std::string rectilinear_file(Appendix& appendix, const std::array<std::vector<double>, 3>& coordinates,
                             std::string_view point_data);

}  // namespace fieldfare::io::vtk
