// A model's text as one TOML table, with the files that it includes merged in.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io::toml {

/// Every node keeps its own file and line. The key `include` is gone. Fills `included`, which starts empty.
::toml::table parse_document(std::string_view text, const std::string& file, std::set<std::filesystem::path>& included);

/// `origin` with the file and line of a node.
Origin on_line_of(const ::toml::node& node, Origin origin);

}  // namespace fieldfare::io::toml
