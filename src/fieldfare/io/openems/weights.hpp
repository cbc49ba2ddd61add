// The functions of position that weight materials and sources, and that describe modes.
#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/model/time_domain.hpp"

namespace fieldfare::openems {

/// Whether an expression names a coordinate.
bool depends_on_position(std::string_view text);

/// An expression as a function of a point in metres. It sees coordinates in drawing units, counted from `zero`.
std::function<double(const Vec3&)> compile_weight(const Node& node, const char* attribute, std::string_view text,
                                                  double metres_per_unit, const Vec3& zero = {});

}  // namespace fieldfare::openems
