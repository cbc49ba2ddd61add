#pragma once

#include "fieldfare/io/openems/document.hpp"
#include "fieldfare/model/time_domain.hpp"

namespace fieldfare::openems {

/// The mode in the HDF5 file that an attribute names. Its x and y are the two axes after `normal`, in drawing units
/// from `zero`.
VectorFunction read_mode_file(const Node& property, const char* attribute, int normal, double metres_per_unit,
                              const Vec3& zero);

}  // namespace fieldfare::openems
