#include "fieldfare/io/toml/syntax_error.hpp"

#include <format>

#include "fieldfare/base/text.hpp"

namespace fieldfare::io::toml {
namespace {

std::string_view line_of(std::string_view text, int number) {
  for (int skipped = 1; skipped < number && text.contains("\n"); ++skipped) text.remove_prefix(text.find('\n') + 1);
  return trim(text.substr(0, text.find('\n')));
}

std::string_view remedy(std::string_view description, std::string_view line) {
  if (description.contains("redefine")) return "Remove or merge one of the two.";
  if (line.contains("\u00a0")) return "The line holds a no-break space. Retype its spaces.";
  if (line.contains("\u201c") || line.contains("\u201d")) return "The line holds curly quotes. Use straight ones.";
  if (line.contains("\u2212")) return "The line holds a typeset minus sign. Use a hyphen.";
  if (line.contains('\\')) return "The line holds a backslash. Write a path with / between its folders.";
  if (line.starts_with("```")) return "Remove the Markdown fence around the model.";
  return "Text, expressions and numbers with a unit go in straight quotes, as \"2.4 GHz\". Decimals take a point, "
         "and a table in braces stays on one line.";
}

}  // namespace

InputError syntax_error(std::string_view description, std::string_view text, const Origin& origin) {
  if (description.contains("utf-8") || text.contains('\0')) {
    return {{origin.file}, "this is not UTF-8 text.\nSave the model as UTF-8."};
  }
  const std::string_view line = line_of(text, origin.line);
  if (line.contains("\r"))
    return {origin, "a line ends in a carriage return alone.\nSave the model with LF or CRLF line ends."};
  constexpr std::size_t longest_quote = 200;
  return {origin,
          std::format("this is not valid TOML. {}.\n{}{}", description,
                      line.size() <= longest_quote ? std::format("    {}\n", line) : "", remedy(description, line))};
}

}  // namespace fieldfare::io::toml
