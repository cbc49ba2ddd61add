#include "fieldfare/io/csv/table.hpp"

#include <charconv>
#include <cmath>

namespace fieldfare::io::csv {

Table::Table(const std::vector<std::string>& headings) : columns_(headings.size()) {
  for (const std::string& heading : headings) *this << heading;
}

Table& Table::operator<<(std::string_view text) {
  const bool quoted = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
  if (quoted) text_ += '"';
  if (text.find_first_of("=+-@\t\r") == 0) text_ += '\'';
  for (const char letter : text) text_.append(letter == '"' ? 2 : 1, letter);
  if (quoted) text_ += '"';
  return end_cell();
}

Table& Table::operator<<(double number) { return add_number(number); }
Table& Table::operator<<(float number) { return add_number(number); }

template <class Real>
Table& Table::add_number(Real number) {
  char digits[32];
  if (std::isfinite(number)) text_.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
  return end_cell();
}

Table& Table::end_cell() {
  text_ += ++cells_ % columns_ == 0 ? '\n' : ',';
  return *this;
}

}  // namespace fieldfare::io::csv
