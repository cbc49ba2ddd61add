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

/// Those of an <Excitation> within a box, from its <Weight> or its WeightFile. An empty one is 1.
VectorFunction read_source_weights(const Node& property, const Box& box, double metres_per_unit);

/// That of a <ProbeBox> on a plane, from its <ModeFunction>, its <Attributes> or its ModeFile. An empty one is 0.
VectorFunction read_mode(const Node& property, const Box& box, double metres_per_unit);

}  // namespace fieldfare::openems
