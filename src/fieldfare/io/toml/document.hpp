// A model's text as one TOML table, with the files that it includes merged in.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io::toml {

struct Document {
  ::toml::table table;             ///< Every node keeps its own file and line. The key `include` is gone.
  std::vector<std::string> files;  ///< In the order of merging, so the model's own is the last.
};

Document parse_document(std::string_view text, const std::string& file);

/// `origin` with the file and line of a node.
Origin on_line_of(const ::toml::node& node, Origin origin);

}  // namespace fieldfare::io::toml
