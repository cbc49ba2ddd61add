// Reads the text of a surface file word by word.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io {

class WordReader {
 public:
  explicit WordReader(std::string_view text) : text_(text) {}

  /// Empty at the end of the text.
  std::string_view next() {
    const auto is_blank = [&] { return static_cast<unsigned char>(text_[place_]) <= ' '; };
    while (place_ < text_.size() && is_blank()) ++place_;
    const std::size_t start = place_;
    while (place_ < text_.size() && !is_blank()) ++place_;
    return text_.substr(start, place_ - start);
  }

  /// The next word, which must be a number.
  double number();
  /// Moves to the start of the next line.
  void skip_line() {
    place_ = std::min(text_.find_first_of("\r\n", place_), text_.size());
    if (place_ < text_.size()) place_ += rest().starts_with("\r\n") ? 2 : 1;
  }
  [[nodiscard]] std::string_view rest() const { return text_.substr(place_); }

  /// Throws an InputError that names the line.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  std::string_view text_;
  std::size_t place_ = 0;
};

}  // namespace fieldfare::io
