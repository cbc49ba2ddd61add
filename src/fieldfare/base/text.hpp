#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace fieldfare {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> candidates);

/// A sentence that offers the nearest candidate, or else lists them.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace fieldfare
