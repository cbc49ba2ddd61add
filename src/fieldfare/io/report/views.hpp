// A model drawn along its three axes, as HTML. The size is bounded, whatever the model holds.
#pragma once

#include <string>

#include "fieldfare/fdtd/forecast.hpp"
#include "fieldfare/model/model.hpp"

namespace fieldfare::io::report {

/// The structure and its ports. The model must have its domain's box.
std::string draw_model(const Model& model);

/// The same with monitors and grid lines; then sections, and the whole domain.
std::string draw_model_on_grid(const fdtd::Forecast& forecast);

}  // namespace fieldfare::io::report
