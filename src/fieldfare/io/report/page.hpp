#pragma once

#include <string>

#include "fieldfare/fdtd/forecast.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::report {

/// report.html: one file, with no scripts and no links. `file_name` heads it if the model has no title.
std::string format_page(const Model& model, const Results& results, const std::string& file_name);

/// check.html, likewise: the forecast, and the model drawn on its grid.
std::string format_check_page(const fdtd::Forecast& forecast, const Device& device, const std::string& file_name);

}  // namespace fieldfare::io::report
