#pragma once

#include <variant>

#include "fieldfare/run/run.hpp"

namespace fieldfare::cli {

struct RunCommand {
  run::Request request;
  bool quiet = false;
};

struct CheckCommand : RunCommand {};

struct InfoCommand {};

/// Help, or the version.
struct PrintCommand {
  std::string text;
};

using Command = std::variant<RunCommand, CheckCommand, InfoCommand, PrintCommand>;

/// Throws InputError.
Command parse_arguments(int count, const char* const* arguments);

}  // namespace fieldfare::cli
