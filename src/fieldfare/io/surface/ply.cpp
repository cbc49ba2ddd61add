#include "fieldfare/io/surface/ply.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <format>

#include "fieldfare/io/surface/word_reader.hpp"

namespace fieldfare::io {
namespace {

struct NumberType {
  std::string_view name;
  std::string_view other_name;
  std::size_t size;
  double (*decode)(const char* bytes);
};

template <class Number>
constexpr NumberType number_type(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(Number), [](const char* bytes) {
            Number value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<double>(value);
          }};
}

constexpr NumberType number_types[] = {
    number_type<std::int8_t>("char", "int8"),    number_type<std::uint8_t>("uchar", "uint8"),
    number_type<std::int16_t>("short", "int16"), number_type<std::uint16_t>("ushort", "uint16"),
    number_type<std::int32_t>("int", "int32"),   number_type<std::uint32_t>("uint", "uint32"),
    number_type<float>("float", "float32"),      number_type<double>("double", "float64")};

struct Property {
  std::string_view name;
  const NumberType* type = nullptr;
  const NumberType* count_type = nullptr;  ///< Of a list.
};

struct Element {
  std::string_view name;
  double count = 0;
  std::vector<Property> properties;
};

/// Nothing is set aside for a count that the file states, so a wrong one fails when the bytes run out.
class Parser {
 public:
  explicit Parser(std::string_view bytes) : words_(bytes) {}

  Mesh parse() && {
    for (const Element& element : read_header()) {
      if (element.name == "vertex") check_coordinates(element);
      for (Index number = 0; number < element.count && !element.properties.empty(); ++number) read_entry(element);
    }
    for (const Int3& corners : mesh_.triangles) {
      if (std::ranges::max(corners) < std::ssize(mesh_.vertices)) continue;
      throw InputError(std::format("a face uses vertex {}, but there are {}, numbered from 0.\nExport the file again.",
                                   std::ranges::max(corners), mesh_.vertices.size()));
    }
    return std::move(mesh_);
  }

 private:
  const NumberType* find_type(std::string_view word) const {
    for (const NumberType& type : number_types) {
      if (word == type.name || word == type.other_name) return &type;
    }
    words_.fail(std::format("\"{:.40}\" is not a type of number in PLY.\nExport the file again.", word));
  }

  Property read_property() {
    Property property;
    std::string_view word = words_.next();
    if (word == "list") {
      property.count_type = find_type(words_.next());
      word = words_.next();
    }
    property.type = find_type(word);
    property.name = words_.next();
    return property;
  }

  void read_format() {
    const std::string_view format = words_.next();
    binary_ = format != "ascii";
    swapped_ = (format == "binary_big_endian") != (std::endian::native == std::endian::big);
    if (binary_ && format != "binary_big_endian" && format != "binary_little_endian") {
      words_.fail(std::format("\"{:.40}\" is not a format of PLY.\nExport the file again.", format));
    }
  }

  std::vector<Element> read_header() {
    std::vector<Element> elements;
    for (std::string_view word; word != "end_header"; words_.skip_line()) {
      word = words_.next();
      if (word.empty()) words_.fail("the header has no end_header.\nThe file is cut short: export or copy it again.");
      if (word == "format") read_format();
      if (word == "element") elements.push_back({words_.next(), words_.number()});
      if (word == "property" && !elements.empty()) elements.back().properties.push_back(read_property());
    }
    bytes_ = words_.rest();
    return elements;
  }

  static void check_coordinates(const Element& element) {
    for (const std::string_view name : {"x", "y", "z"}) {
      if (std::ranges::contains(element.properties, name, &Property::name)) continue;
      throw InputError(std::format("its vertices have no property {}.\nExport the file again.", name));
    }
  }

  double read_number(const NumberType& type) {
    if (!binary_) return words_.number();
    if (bytes_.size() < type.size) {
      throw InputError("it ends before all that its header lists.\nIt is cut short: export or copy it again.");
    }
    char bytes[sizeof(double)];
    bytes_.copy(bytes, type.size);
    bytes_.remove_prefix(type.size);
    if (swapped_) std::reverse(bytes, bytes + type.size);
    return type.decode(bytes);
  }

  int read_whole_number(const NumberType& type) {
    const double value = read_number(type);
    if (value >= 0 && value <= std::numeric_limits<int>::max() && value == std::floor(value))
      return static_cast<int>(value);
    throw InputError(
        std::format("{} stands where a count or the number of a vertex should be.\n"
                    "The data do not match the header: export the file again.",
                    value));
  }

  /// A face of more than three corners becomes a fan. Parity makes that right even if it is concave.
  void read_face(const Property& property) {
    Int3 corners{};
    for (int corner = 0, count = read_whole_number(*property.count_type); corner < count; ++corner) {
      corners[1] = corners[2];
      corners[corner == 0 ? 0 : 2] = read_whole_number(*property.type);
      if (corner >= 2) mesh_.triangles.push_back(corners);
    }
  }

  void read_entry(const Element& element) {
    Vec3 point{};
    for (const Property& property : element.properties) {
      if (property.count_type == nullptr) {
        const double value = read_number(*property.type);
        if (property.name == "x" || property.name == "y" || property.name == "z") point[property.name[0] - 'x'] = value;
      } else if (element.name == "face" && property.name.starts_with("vertex_ind")) {
        read_face(property);
      } else {
        for (int left = read_whole_number(*property.count_type); left > 0; --left) read_number(*property.type);
      }
    }
    if (element.name == "vertex") mesh_.vertices.push_back(point);
  }

  WordReader words_;
  std::string_view bytes_;  ///< What is left of binary data.
  bool binary_ = false;
  bool swapped_ = false;
  Mesh mesh_;
};

}  // namespace

Mesh parse_ply(std::string_view bytes) { return Parser(bytes).parse(); }

}  // namespace fieldfare::io
