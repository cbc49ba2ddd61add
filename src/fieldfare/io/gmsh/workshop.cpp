#include "fieldfare/io/gmsh/workshop.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <format>
#include <ranges>
#include <system_error>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"

namespace fieldfare::io::gmsh {
namespace {

std::vector<char*> as_pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

/// Gives the status of `waitpid`.
int run_gmsh_in(const std::filesystem::path& folder) {
  // One thread, since with more the mesh differs from run to run.
  std::vector<std::string> arguments{"gmsh", "script.geo", "-nt", "1", "-v", "2", "-"};
  // With this home, the options that the user has saved in Gmsh do not apply.
  std::vector<std::string> environment{"GMSH_HOME=" + folder.string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("GMSH_HOME=")) environment.emplace_back(*entry);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, "gmsh", &actions, nullptr, as_pointers(arguments).data(), as_pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError(std::format(
        "finite elements need the program gmsh to mesh shapes, and it {}.\n"
        "Install it (apt install gmsh), or give a mesh as mesh.file.",
        error == ENOENT ? "is not on the PATH" : "did not start: " + std::generic_category().message(error)));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

Workshop::Workshop() {
  std::string name = absolute(std::filesystem::temp_directory_path()) / "fieldfare-gmsh-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  folder_ = name;
}

Workshop::~Workshop() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

std::optional<std::string> Workshop::run(std::string_view script) const {
  write_file(folder_ / "script.geo", std::format("General.AbortOnError = 4;\n{}", script));
  const int status = run_gmsh_in(folder_);
  const std::string log = read_file(folder_ / "log");
  for (const auto part : log | std::views::split('\n')) {
    const std::string_view line(part);
    if (line.starts_with("Error")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  if (WIFSIGNALED(status)) return std::format("it was ended by signal {}", WTERMSIG(status));
  if (WEXITSTATUS(status) == 0) return std::nullopt;
  return std::string(trim(std::format("it ended with status {}. {}", WEXITSTATUS(status), log.substr(0, 300))));
}

}  // namespace fieldfare::io::gmsh
