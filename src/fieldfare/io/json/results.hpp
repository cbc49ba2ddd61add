#pragma once

#include <string>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::json {

/// results.json, as docs/results.md describes it. What is not known is null.
std::string format_results(const Model& model, const Results& results);

}  // namespace fieldfare::io::json
