#pragma once

#include <string>
#include <string_view>

namespace fieldfare::io::report {

/// A PNG image as a `data:` address. A pixel is one byte, which counts in the palette; that has three bytes a colour,
/// and its first is transparent.
std::string png_address(int width, std::string_view pixels, std::string_view palette);

}  // namespace fieldfare::io::report
