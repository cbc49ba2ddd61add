#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fieldfare::io::csv {

/// CSV text that is built a cell at a time, along its rows. A row ends when it has a cell for each heading.
class Table {
 public:
  explicit Table(const std::vector<std::string>& headings);

  /// What a spreadsheet would take for a formula gets an apostrophe before it.
  Table& operator<<(std::string_view text);
  /// The shortest digits that give the number back. The cell is empty if it is not finite.
  Table& operator<<(double number);
  Table& operator<<(float number);

  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  template <class Real>
  Table& add_number(Real number);
  Table& end_cell();

  std::size_t columns_;
  std::size_t cells_ = 0;
  std::string text_;
};

}  // namespace fieldfare::io::csv
