#include "fieldfare/io/openems/weights.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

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

}  // namespace fieldfare::openems
