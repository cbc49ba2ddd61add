// The words and numbers of one line of a Matrix Market file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "fieldfare/base/types.hpp"

namespace fieldfare::io::matrix_market {

/// Takes the first line off a text.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

/// Each call takes one word. A call that gives nothing leaves it.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) { move_to(at_); }

  /// Nothing is left, but perhaps a comment.
  [[nodiscard]] bool done() const { return at_ == end_ || *at_ == '%'; }
  [[nodiscard]] std::string_view peek() const { return {at_, std::find_if(at_, end_, is_blank)}; }

  std::string_view word() {
    const std::string_view found = peek();
    move_to(at_ + found.size());
    return found;
  }

  std::optional<Index> integer() {
    Index value = 0;
    return take(value) ? std::optional(value) : std::nullopt;
  }

  /// Only finite ones.
  std::optional<double> real() {
    double value = 0;
    return take(value) ? value : unusual_real();
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
  void move_to(const char* place) { at_ = std::find_if_not(place, end_, is_blank); }

  bool take(auto& value) {
    const auto [end, error] = std::from_chars(at_ + (end_ - at_ > 1 && *at_ == '+' && at_[1] != '-'), end_, value);
    if (error != std::errc{} || (end != end_ && !is_blank(*end)) || !std::isfinite(value)) return false;
    move_to(end);
    return true;
  }

  /// Fortran's 1.5D+03 and 1.5-300, and numbers that underflow.
  [[gnu::cold]] std::optional<double> unusual_real() {
    std::string text(peek());
    if (const std::size_t letter = text.find_first_of("dD"); letter != std::string::npos) text[letter] = 'e';
    const std::size_t sign = text.find_last_of("+-");
    const bool bare_exponent = sign != std::string::npos && sign + 4 == text.size() && text.find('.') < sign;
    if (bare_exponent && !text.contains('e') && !text.contains('E')) text.insert(sign, "e");
    long double value = 0;
    double rounded = 0;
    if (!Words(text).take(rounded) && !(Words(text).take(value) && std::abs(value) < 1)) return std::nullopt;
    word();
    return rounded;
  }

  const char *at_, *end_;
};

}  // namespace fieldfare::io::matrix_market
