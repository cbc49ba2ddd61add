#include "fieldfare/io/gmsh/cursor.hpp"

#include <format>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/text.hpp"

namespace fieldfare::io::gmsh {

std::string quoted_start(std::string_view text) {
  std::string start(text.substr(0, 30));
  std::ranges::replace_if(start, [](char c) { return c < ' ' || c > '~'; }, '?');
  return std::format("\"{}{}\"", start, text.size() > start.size() ? "..." : "");
}

std::string_view Cursor::begin_section() {
  skip_space();
  if (left() == 0) return {};
  if (bytes_[at_] != '$' || left() == 1 || is_space(bytes_[at_ + 1])) fail_on_word("a section such as $Nodes");
  section_ = word().substr(1);
  return section_;
}

void Cursor::begin_data() {
  if (!is_binary()) return;
  rest_of_line();
  if (left() > 0) ++at_;
  in_data_ = true;
}

void Cursor::end_section() {
  in_data_ = false;
  skip_space();
  const std::string end = std::format("$End{}", section_);
  if (!bytes_.substr(at_).starts_with(end)) fail_on_word(end);
  at_ += end.size();
}

void Cursor::skip_section() {
  at_ = std::min(bytes_.find(std::format("\n$End{}", section_), at_), bytes_.size());
  end_section();
}

std::string_view Cursor::rest_of_line() {
  const std::size_t start = std::exchange(at_, std::min(bytes_.find('\n', at_), bytes_.size()));
  return trim(bytes_.substr(start, at_ - start));
}

std::string_view Cursor::word() {
  skip_space();
  const std::size_t start = at_;
  while (left() > 0 && !is_space(bytes_[at_])) ++at_;
  return bytes_.substr(start, at_ - start);
}

Index Cursor::count() {
  const Index value = tag();
  if (value < 0) fail_as_damaged(std::format("{} is no count", value));
  if (value > left()) {
    fail(
        std::format("${} announces {} entries, but the file ends {} bytes later. It is cut off or damaged: save or "
                    "copy it again.",
                    section_, value, left()));
  }
  return value;
}

void Cursor::fail(const std::string& message) const {
  if (is_binary()) throw InputError({.file = file_, .key = std::format("byte {}", at_)}, message);
  const std::string_view before = bytes_.substr(0, left() == 0 && at_ > 0 ? at_ - 1 : at_);
  throw InputError({.file = file_, .line = static_cast<int>(std::ranges::count(before, '\n')) + 1}, message);
}

void Cursor::fail_as_damaged(const std::string& fault) const {
  fail(fault + ". The file is damaged: save or copy it again.");
}

void Cursor::fail_on_word(std::string_view expected) {
  const std::string_view found = word();
  if (left() == 0) fail_as_cut_off();
  at_ -= found.size();
  fail_as_damaged(
      std::format("expected {}, but found {}", expected, found.empty() ? "the end of the line" : quoted_start(found)));
}

void Cursor::fail_as_cut_off() {
  at_ = bytes_.size();
  fail(std::format("the file ends within {}. It is cut off: save or copy it again.",
                   quoted_start(std::format("${}", section_))));
}

}  // namespace fieldfare::io::gmsh
