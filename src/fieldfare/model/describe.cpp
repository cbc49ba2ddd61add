#include "fieldfare/model/describe.hpp"

#include <format>

namespace fieldfare {
namespace {

// Adding zero turns -0 into 0.
std::string number(const Model& model, double metres) {
  return std::format("{:.6g}", metres / model.metres_per_unit + 0.0);
}

std::string triple(const Model& model, const Vec3& point) {
  return std::format("({}, {}, {})", number(model, point[0]), number(model, point[1]), number(model, point[2]));
}

}  // namespace

std::string describe_length(const Model& model, double metres) {
  return number(model, metres) + ' ' + model.length_unit;
}

std::string describe_point(const Model& model, const Vec3& point) {
  return triple(model, point) + ' ' + model.length_unit;
}

std::string describe_box(const Model& model, const Box& box) {
  return triple(model, box.from) + " to " + describe_point(model, box.to);
}

}  // namespace fieldfare
