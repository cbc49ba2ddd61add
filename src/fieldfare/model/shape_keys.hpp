// The keys of shapes, and their checks.
#pragma once

#include "fieldfare/model/key.hpp"

namespace fieldfare {

Keys declare(Shape& shape);

void check_shapes(const Model& model);

}  // namespace fieldfare
