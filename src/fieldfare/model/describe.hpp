// Lengths and places as text for messages, in the unit that the model was written in.
#pragma once

#include <string>

#include "fieldfare/model/model.hpp"

namespace fieldfare {

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

/// "1.524 mm"
std::string describe_length(const Model& model, double metres);
/// "(-6, 0, 1.524) mm"
std::string describe_point(const Model& model, const Vec3& point);
/// "(-6, 0, 0) to (-6, 0, 1.524) mm"
std::string describe_box(const Model& model, const Box& box);

}  // namespace fieldfare
