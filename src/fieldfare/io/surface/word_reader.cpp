#include "fieldfare/io/surface/word_reader.hpp"

#include <format>

#include "fieldfare/io/expression.hpp"

namespace fieldfare::io {

double WordReader::number() {
  const std::string_view word = next();
  if (const auto value = parse_number(word)) return *value;
  if (word.empty()) fail("the file ends where a number should be.\nIt is cut short: export or copy it again.");
  fail(std::format("\"{:.40}\" stands where a number should be.\nExport the file again{}.", word,
                   word.contains(',') ? ", with decimal points" : ""));
}

void WordReader::fail(const std::string& message) const {
  throw InputError(std::format("line {}: {}", 1 + std::ranges::count(text_.substr(0, place_), '\n'), message));
}

}  // namespace fieldfare::io
