// A model drawn along its three axes, as HTML. The size is bounded, whatever the model holds.
#pragma once

#include <string>

#include "fieldfare/fdtd/forecast.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::io::report {

Box extent_of(const std::array<std::vector<double>, 3>& lines);

/// The structure and its ports.
std::string draw_model(const Model& model, const Box& domain);

/// The same with monitors and grid lines; then sections, and the whole domain.
std::string draw_model_on_grid(const fdtd::Forecast& forecast);

}  // namespace fieldfare::io::report
