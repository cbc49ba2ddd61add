// The numbers and words of an MSH file, one after another.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "fieldfare/base/types.hpp"

namespace fieldfare::io::gmsh {

/// Numbers are text, but for those that a binary file holds between `begin_data` and the end of their section.
class Cursor {
 public:
  Cursor(std::string_view bytes, std::string file) : bytes_(bytes), file_(std::move(file)) {}

  /// Counts and tags then take `size_bytes` each.
  void set_binary(int size_bytes) { size_bytes_ = size_bytes; }
  [[nodiscard]] bool is_binary() const { return size_bytes_ > 0; }

  /// Its name without the `$`; empty at the end of the file.
  std::string_view begin_section();
  /// Goes to the start of the next line, where a binary file's data begin.
  void begin_data();
  void end_section();
  void skip_section();

  /// To the end of the line, trimmed.
  std::string_view rest_of_line();
  std::string_view word();
  int integer() { return number<int>(); }
  double real() { return number<double>(); }
  Index tag() { return in_data_ && size_bytes_ == 4 ? number<int>() : number<Index>(); }
  /// Of things that are still to come, so never more than the bytes that are left.
  Index count();
  /// The most records of so many numbers that the rest of the file can hold.
  [[nodiscard]] Index room_for(int numbers) const { return left() / (Index{2} * numbers); }

  /// In text, what `read` takes must fill one line.
  template <class Read>
  void record(const Read& read) {
    if (in_data_) return read();
    skip_space();
    in_line_ = true;
    read();
    skip_space();
    in_line_ = false;
    if (left() > 0 && bytes_[at_] != '\n') fail_on_word("the end of the line");
  }

  /// Throws InputError with the line or byte.
  [[noreturn]] void fail(const std::string& message) const;
  /// The same, for what no program should have written.
  [[noreturn]] void fail_as_damaged(const std::string& fault) const;

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  [[nodiscard]] Index left() const { return static_cast<Index>(bytes_.size() - at_); }

  void skip_space() {
    while (left() > 0 && is_space(bytes_[at_]) && !(in_line_ && bytes_[at_] == '\n')) ++at_;
  }

  template <class Number>
  Number number() {
    Number value{};
    if (in_data_) {
      if (left() < Index{sizeof value}) fail_as_cut_off();
      std::memcpy(&value, &bytes_[at_], sizeof value);
      at_ += sizeof value;
      return value;
    }
    skip_space();
    const char* const end = bytes_.data() + bytes_.size();
    const auto [after, error] = std::from_chars(bytes_.data() + at_, end, value);
    if (error != std::errc{} || (after != end && !is_space(*after)))
      fail_on_word(std::is_integral_v<Number> ? "a whole number" : "a number");
    at_ = after - bytes_.data();
    return value;
  }

  [[noreturn]] void fail_on_word(std::string_view expected);
  [[noreturn]] void fail_as_cut_off();

  std::string_view bytes_;
  std::string file_;
  std::size_t at_ = 0;
  std::string_view section_;
  int size_bytes_ = 0;
  bool in_data_ = false;
  bool in_line_ = false;
};

/// The start of some text from a file, in quotes, and fit for a terminal.
std::string quoted_start(std::string_view text);

}  // namespace fieldfare::io::gmsh
