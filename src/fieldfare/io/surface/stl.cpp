#include "fieldfare/io/surface/stl.hpp"

#include <bit>
#include <cstring>
#include <format>

#include "fieldfare/io/surface/word_reader.hpp"

namespace fieldfare::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

/// Many binary files begin with "solid" too, but their counts and numbers hold bytes that text does not.
bool is_text(std::string_view bytes) {
  return std::ranges::none_of(bytes.substr(0, 1024), [](unsigned char byte) { return byte < '\t'; });
}

Mesh parse_binary(std::string_view bytes) {
  if (bytes.size() < header_bytes) throw InputError("it is too short for an STL file.\nExport or copy it again.");
  std::uint32_t stated = 0;
  std::memcpy(&stated, &bytes[header_bytes - sizeof stated], sizeof stated);
  // Some programs leave the count at zero, and others pad the file.
  const std::size_t held = (bytes.size() - header_bytes) / triangle_bytes;
  const bool whole = (bytes.size() - header_bytes) % triangle_bytes == 0;
  if (!whole && stated > held) {
    throw InputError(
        std::format("its header promises {} triangles, but it ends after {}.\n"
                    "It is cut short, or is not an STL file: export or copy it again.",
                    stated, held));
  }
  const int count = static_cast<int>(whole || stated == 0 ? held : stated);
  Mesh mesh;
  mesh.vertices.reserve(std::size_t{3} * count);
  mesh.triangles.reserve(count);
  for (int number = 0; number < count; ++number) {
    float numbers[4][3];  // The first three are the normal.
    std::memcpy(numbers, &bytes[header_bytes + number * triangle_bytes], sizeof numbers);
    for (int i = 1; i < 4; ++i) mesh.vertices.push_back({numbers[i][0], numbers[i][1], numbers[i][2]});
    mesh.triangles.push_back({3 * number, 3 * number + 1, 3 * number + 2});
  }
  return mesh;
}

bool is_keyword(std::string_view word, std::string_view keyword) {
  constexpr char lower_case_bit = 0x20;
  return std::ranges::equal(word, keyword, {}, [](char letter) { return letter | lower_case_bit; });
}

Mesh parse_text(std::string_view text) {
  Mesh mesh;
  WordReader words(text);
  int first = 0;  // Of the vertices of the present facet.
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (is_keyword(word, "vertex")) {
      mesh.vertices.push_back({words.number(), words.number(), words.number()});
    } else if (is_keyword(word, "endloop")) {
      const int end = static_cast<int>(mesh.vertices.size());
      if (end - first < 3) words.fail("this facet has fewer than three vertices.\nExport the file again.");
      for (int corner = first + 2; corner < end; ++corner) mesh.triangles.push_back({first, corner - 1, corner});
      first = end;
    } else if (is_keyword(word, "solid") || is_keyword(word, "endsolid")) {
      words.skip_line();  // Its name may hold any word.
    }
  }
  if (first != std::ssize(mesh.vertices)) {
    words.fail("the file ends within a facet.\nIt is cut short: export or copy it again.");
  }
  return mesh;
}

}  // namespace

Mesh parse_stl(std::string_view bytes) { return is_text(bytes) ? parse_text(bytes) : parse_binary(bytes); }

}  // namespace fieldfare::io
