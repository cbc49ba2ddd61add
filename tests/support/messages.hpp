#pragma once

#include <string>
#include <string_view>

#include "fieldfare/base/error.hpp"
#include "support/catch.hpp"

namespace fieldfare::testing {

/// The message of the InputError that the action throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

/// Catch2 renamed this matcher in version 3.
inline auto says(const std::string& part) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

/// The text with its first `before` changed to `after`.
inline std::string edited(std::string text, std::string_view before, std::string_view after) {
  const std::size_t place = text.find(before);
  FF_ASSERT(place != std::string::npos);
  return text.replace(place, before.size(), after);
}

}  // namespace fieldfare::testing
