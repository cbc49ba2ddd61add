#pragma once

#include <stdexcept>
#include <string>

namespace fieldfare {

/// Where in the user's input something was written. Any part may be empty.
struct Origin {
  std::string file;
  int line = 0;
  std::string key;  ///< Such as `ports[1].box`.

  /// `patch.toml:41: ports[1].box: `, or less.
  [[nodiscard]] std::string prefix() const;
};

/// The input is wrong (exit status 2). The message says where, what, and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Origin& origin, const std::string& message) : runtime_error(origin.prefix() + message) {}
};

/// The model is too large for the device that it was given to. Another might take it.
class MemoryError : public InputError {
 public:
  using InputError::InputError;
};

/// The run gave no result that can be trusted (exit status 3).
class SolveError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something that the user should know about a result. `code` is stable, for scripts.
struct Warning {
  std::string code;
  std::string message;
};

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace fieldfare

/// States one of our own assumptions. Always checked; bad input throws InputError instead.
#define FF_ASSERT(condition) ((condition) ? void() : ::fieldfare::fail_assertion(#condition, __FILE__, __LINE__))
