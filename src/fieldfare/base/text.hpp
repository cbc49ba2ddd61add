#pragma once

#include <format>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace fieldfare {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

template <std::ranges::range Items>
std::string joined(const Items& items, std::string_view separator,
                   std::format_string<const std::ranges::range_value_t<Items>&> each = "{}") {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text += std::exchange(before, separator);
    text += std::format(each, item);
  }
  return text;
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> candidates);

/// A sentence that offers the nearest candidate, or else lists them.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace fieldfare
