#pragma once

#include <string>
#include <string_view>

#include "fieldfare/io/matrix_market/entries.hpp"

namespace fieldfare::io::matrix_market {

/// Reads the text of a Matrix Market file: coordinate or array; real, integer, complex or pattern; of any symmetry.
/// Throws InputError with `file` and the line.
Entries parse(std::string_view text, const std::string& file, int threads);

}  // namespace fieldfare::io::matrix_market
