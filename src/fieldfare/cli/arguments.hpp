#pragma once

#include <variant>

#include "fieldfare/run/linear_system.hpp"
#include "fieldfare/run/run.hpp"

namespace fieldfare::cli {

struct RunCommand {
  run::Request request;
  bool quiet = false;
};

struct CheckCommand : RunCommand {};

struct SolveCommand {
  run::SystemRequest request;
  bool quiet = false;
};

struct InfoCommand {};

/// Help, or the version.
struct PrintCommand {
  std::string text;
};

using Command = std::variant<RunCommand, CheckCommand, SolveCommand, InfoCommand, PrintCommand>;

/// Throws InputError.
Command parse_arguments(int count, const char* const* arguments);

}  // namespace fieldfare::cli
