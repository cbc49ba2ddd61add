#pragma once

#include <string_view>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io::toml {

/// Adds the line itself, and the likely cause, to what the TOML parser says of `text`.
InputError syntax_error(std::string_view description, std::string_view text, const Origin& origin);

}  // namespace fieldfare::io::toml
