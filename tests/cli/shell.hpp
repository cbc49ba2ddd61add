#pragma once

#include <format>

#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "fieldfare/io/files.hpp"
#include "support/messages.hpp"
#include "support/scratch.hpp"

namespace fieldfare::testing {

struct Reply {
  int status = 0;
  std::string out;
  std::string errors;
};

/// The exit status of a line of the shell, or -1 if a signal ended it.
inline int run_in_shell(const std::string& line) {
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): that is how users start us.
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// A user's shell in an empty folder.
class Shell {
 public:
  /// `prefix` goes before the program's name, as environment variables do.
  [[nodiscard]] Reply fieldfare(const std::string& arguments, const std::string& prefix = "") const {
    const std::string command =
        std::format("cd '{}' && {} '{}' {} >stdout 2>stderr", folder_.path().string(), prefix, FF_PROGRAM, arguments);
    return {run_in_shell(command), read("stdout"), read("stderr")};
  }

  /// Saves the text as model.toml and solves it into out/.
  [[nodiscard]] Reply solve(const std::string& model, const std::string& options = "") const {
    write("model.toml", model);
    return fieldfare("run model.toml -o out " + options);
  }

  void write(const std::string& name, const std::string& text) const { io::write_file(folder_ / name, text); }
  [[nodiscard]] std::string read(const std::string& name) const { return io::read_file(folder_ / name); }
  [[nodiscard]] bool has(const std::string& name) const { return exists(folder_ / name); }
  [[nodiscard]] nlohmann::json results(const std::string& folder = "out") const {
    return nlohmann::json::parse(read(folder + "/results.json"));
  }

 private:
  Scratch folder_;
};

}  // namespace fieldfare::testing
