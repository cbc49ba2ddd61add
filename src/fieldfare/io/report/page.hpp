#pragma once

#include <string>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::report {

/// report.html: one file, with no scripts and no links. `file_name` heads it if the model has no title.
std::string format_page(const Model& model, const Results& results, const std::string& file_name);

}  // namespace fieldfare::io::report
