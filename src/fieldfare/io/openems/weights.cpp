#include "fieldfare/io/openems/weights.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <format>

#include "fieldfare/io/openems/mode_file.hpp"

namespace fieldfare::openems {
namespace {

const std::vector<std::string> coordinates{"x", "y", "z", "rho", "r", "a", "t"};

bool mentions(std::string_view text, std::string_view name) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if ((at == 0 || !in_word(at - 1)) && !in_word(at + name.size())) return true;
  }
  return false;
}

Vec3 read_zero(const Node& property, const char* tag) {
  const auto origin = property.find(tag);
  return origin ? origin->point() : Vec3{};
}

/// From the attributes `prefix`X, Y and Z. One that is absent or `usual` stays empty.
VectorFunction compile_components(const std::optional<Node>& node, std::string_view prefix, double usual, double unit,
                                  const Vec3& zero) {
  VectorFunction functions;
  for (int axis = 0; axis < 3 && node; ++axis) {
    const std::string attribute = std::format("{}{}", prefix, "XYZ"[axis]);
    const std::string_view text = node->text(attribute.c_str());
    if (!text.empty() && io::parse_number(text) != usual)
      functions[axis] = compile_weight(*node, attribute.c_str(), text, unit, zero);
  }
  return functions;
}

int thinnest_axis(const Box& box) {
  return std::ranges::min({0, 1, 2}, {}, [&](int axis) { return box.to[axis] - box.from[axis]; });
}

}  // namespace

bool depends_on_position(std::string_view text) {
  return std::ranges::any_of(coordinates, [&](const std::string& name) { return mentions(text, name); });
}

std::function<double(const Vec3&)> compile_weight(const Node& node, const char* attribute, std::string_view text,
                                                  double metres_per_unit, const Vec3& zero) {
  const auto function = node.calculator().compile(text, coordinates, node.origin(attribute));
  // The two angles would cost more than most expressions do.
  const bool azimuth = mentions(text, "a");
  const bool polar = mentions(text, "t");
  return [=](const Vec3& point) {
    const double x = point[0] / metres_per_unit - zero[0];
    const double y = point[1] / metres_per_unit - zero[1];
    const double z = point[2] / metres_per_unit - zero[2];
    const double rho = std::sqrt(x * x + y * y);
    return function(std::array{x, y, z, rho, std::sqrt(rho * rho + z * z), azimuth ? std::atan2(y, x) : 0,
                               polar ? std::atan2(rho, z) : 0});
  };
}

VectorFunction read_source_weights(const Node& property, const Box& box, double metres_per_unit) {
  const Vec3 zero = read_zero(property, "WeightOrigin");
  if (!property.text("WeightFile").empty())
    return read_mode_file(property, "WeightFile", thinnest_axis(box), metres_per_unit, zero);
  return compile_components(property.find("Weight"), "", 1, metres_per_unit, zero);
}

VectorFunction read_mode(const Node& property, const Box& box, double metres_per_unit) {
  const Vec3 zero = read_zero(property, "ModeOrigin");
  if (!property.text("ModeFile").empty())
    return read_mode_file(property, "ModeFile", thinnest_axis(box), metres_per_unit, zero);
  VectorFunction mode = compile_components(property.find("ModeFunction"), "", 0, metres_per_unit, zero);
  if (mode[0] || mode[1] || mode[2]) return mode;
  return compile_components(property.find("Attributes"), "ModeFunction", 0, metres_per_unit, zero);
}

}  // namespace fieldfare::openems
