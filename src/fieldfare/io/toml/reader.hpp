// Our own model format, as docs/model.md describes it.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "fieldfare/model/model.hpp"

namespace fieldfare::io::toml {

/// Text that replaces the definition of a parameter, by name.
using Overrides = std::map<std::string, std::string>;

/// Both return a valid model or throw InputError. `file` names the text in messages. `inputs` gets the other files
/// that the model reads: those that it includes or imports, and its mesh.
Model parse_model(std::string_view text, const std::string& file, const Overrides& overrides = {},
                  std::set<std::filesystem::path>* inputs = nullptr);
Model read_model(const std::filesystem::path& path, const Overrides& overrides = {},
                 std::set<std::filesystem::path>* inputs = nullptr);

}  // namespace fieldfare::io::toml
