// The automatic grid.
#pragma once

#include <functional>
#include <vector>

#include "fieldfare/model/model.hpp"

namespace fieldfare::fdtd {

using GridLines = std::array<std::vector<double>, 3>;

/// Is shown the number of lines on each axis, and throws if they are too many.
using SizeCheck = std::function<void(const std::array<Index, 3>& line_counts)>;

/// The lines inside the domain's box, which the model must have. Axes whose lines the model gives keep them.
/// `check_size` is called before any line is made.
GridLines choose_grid(const Model& model, const SizeCheck& check_size, std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
