#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fieldfare::io {

/// All the bytes of a file that the user named. Throws InputError with the reason if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// The file appears whole or not at all. Its folder must exist. Throws std::system_error with the reason.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace fieldfare::io
