// Runs the `gmsh` program in a temporary folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fieldfare::io::gmsh {

/// The folder goes with all that it holds.
class Workshop {
 public:
  Workshop();
  ~Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }

  /// Gives Gmsh's own words if the script fails. Throws InputError if the program cannot be started.
  [[nodiscard]] std::optional<std::string> run(std::string_view script) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace fieldfare::io::gmsh
