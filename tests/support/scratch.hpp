#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "fieldfare/base/error.hpp"

namespace fieldfare::testing {

/// A new empty folder, which goes with all that it holds.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "fieldfare-test-XXXXXX";
    FF_ASSERT(mkdtemp(name.data()) != nullptr);
    path_ = name;
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace fieldfare::testing
