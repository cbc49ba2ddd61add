#pragma once

#include <string>

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::io::json {

/// results.json, as docs/results.md describes it. What is not known is null.
std::string format_results(const Model& model, const Results& results, const std::vector<std::string>& files = {});

/// The `files` of such a text, which are plain names. None for any other text.
std::vector<std::string> listed_files(const std::string& text);

}  // namespace fieldfare::io::json
