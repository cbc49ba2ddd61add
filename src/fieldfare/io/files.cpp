#include "fieldfare/io/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io {

std::string read_file(const std::filesystem::path& path) {
  const auto unreadable = [&](int reason) {
    return InputError({path.string()}, "cannot read this file: " + std::generic_category().message(reason) + ".");
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) throw unreadable(errno);
  if (is_directory(path)) throw unreadable(EISDIR);
  std::error_code no_size;  // As of a pipe.
  const std::uintmax_t size = file_size(path, no_size);
  std::string bytes(no_size ? 0 : size, '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  bytes.append(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const auto draft = path.parent_path() / (".fieldfare-" + std::to_string(getpid()) + ".part");
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  std::error_code failure(file ? 0 : errno, std::generic_category());
  if (file) std::filesystem::rename(draft, path, failure);
  if (file && !failure) return;
  std::error_code ignored;
  std::filesystem::remove(draft, ignored);
  throw std::system_error(failure, "cannot write " + path.string());
}

}  // namespace fieldfare::io
