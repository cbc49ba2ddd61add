#pragma once

#include <string>

namespace fieldfare::io::toml {

/// The tables of keys in docs/model.md, as Markdown.
std::string key_reference();

}  // namespace fieldfare::io::toml
