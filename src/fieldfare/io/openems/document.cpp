#include "fieldfare/io/openems/document.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/files.hpp"

namespace fieldfare::openems {
namespace {

/// Some writers put `term:` before an expression.
std::string_view bare(std::string_view text) {
  constexpr std::string_view mark = "term:";
  text = trim(text);
  return text.starts_with(mark) ? trim(text.substr(mark.size())) : text;
}

/// Programs built for Windows write 1.#QNAN0e+000 or -1.#IND00e+000.
bool is_nan(std::string_view term) {
  return std::isnan(io::parse_number(term).value_or(0)) || term.contains(".#QNAN") || term.contains(".#IND");
}

/// At the commas outside brackets. A comma may also end the list.
std::vector<std::string_view> split(std::string_view text) {
  std::vector<std::string_view> terms;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += (text[i] == '(') - (text[i] == ')');
    if (text[i] != ',' || depth > 0) continue;
    terms.push_back(bare(text.substr(start, i - start)));
    start = i + 1;
  }
  if (const std::string_view last = bare(text.substr(start)); !last.empty()) terms.push_back(last);
  return terms;
}

}  // namespace

Document::Document(const std::filesystem::path& file) : file_(file.string()), line_starts_{0} {
  const std::string bytes = io::read_file(file);
  for (auto end = bytes.find('\n'); end != std::string::npos; end = bytes.find('\n', end + 1)) {
    line_starts_.push_back(static_cast<std::ptrdiff_t>(end) + 1);
  }
  if (const pugi::xml_parse_result parsed = xml_.load_buffer(bytes.data(), bytes.size()); !parsed) {
    throw InputError(
        Origin{file_, line_at(parsed.offset)},
        std::format("this is not well-formed XML: {}.\nCheck that the file is whole and its tags are closed.",
                    lower_case(parsed.description())));
  }
}

int Document::line_at(std::ptrdiff_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

Origin Node::origin(std::string_view attribute) const {
  return {document_->file_, document_->line_at(node_.offset_debug()),
          std::format("{}{}{}", tag(), attribute.empty() ? "" : ".", attribute)};
}

io::Calculator& Node::calculator() const { return document_->calculator_; }

std::vector<Node> Node::children(std::string_view tag) const {
  std::vector<Node> nodes;
  for (const pugi::xml_node node : node_.children()) {
    if (node.type() == pugi::node_element && (tag.empty() || tag == node.name())) nodes.emplace_back(*document_, node);
  }
  return nodes;
}

std::optional<Node> Node::find(const char* tag) const {
  const pugi::xml_node node = node_.child(tag);
  return node.empty() ? std::nullopt : std::optional(Node(*document_, node));
}

Node Node::child(const char* tag) const {
  if (const auto node = find(tag)) return *node;
  fail({}, std::format("the element <{}> is missing.\nAdd it; names are case-sensitive.", tag));
}

std::string_view Node::text(const char* attribute) const { return bare(node_.attribute(attribute).value()); }

double Node::evaluate(std::string_view term, std::string_view attribute) const {
  const auto plain = io::parse_number(term);
  const double value = plain ? *plain : calculator().evaluate(term, origin(attribute));
  if (!std::isfinite(value)) fail(attribute, std::format("\"{}\" is not a finite number.", term));
  return value;
}

std::optional<double> Node::find_number(const char* attribute) const {
  const std::string_view term = text(attribute);
  if (term.empty() || is_nan(term)) return std::nullopt;
  return evaluate(term, attribute);
}

double Node::number(const char* attribute) const {
  if (const auto value = find_number(attribute)) return *value;
  fail(attribute, "a number is needed here.\nAdd the attribute; names are case-sensitive.");
}

double Node::number(const char* attribute, double fallback) const {
  return text(attribute).empty() ? fallback : evaluate(text(attribute), attribute);
}

double Node::positive(const char* attribute) const {
  const double value = number(attribute);
  if (value <= 0) fail(attribute, std::format("the value is {}, but it must be above 0.", value));
  return value;
}

bool Node::flag(const char* attribute, bool fallback) const {
  const std::string word = lower_case(text(attribute));
  return word == "true" || (word != "false" && number(attribute, fallback ? 1 : 0) != 0);
}

int Node::axis(const char* attribute) const {
  const double value = number(attribute);
  if (value != 0 && value != 1 && value != 2) {
    fail(attribute, std::format("the value is {}, but it must be 0, 1 or 2, for x, y or z.", value));
  }
  return static_cast<int>(value);
}

std::vector<std::string_view> Node::terms(const char* attribute) const { return split(text(attribute)); }

std::vector<double> Node::numbers(const char* attribute) const {
  std::vector<double> values;
  for (const std::string_view term : terms(attribute)) values.push_back(evaluate(term, attribute));
  return values;
}

Vec3 Node::triple(const char* attribute) const {
  const std::vector<double> values = numbers(attribute);
  if (values.size() != 3) fail(attribute, "three numbers are needed here, for x, y and z.");
  return {values[0], values[1], values[2]};
}

std::vector<double> Node::listed_numbers() const {
  std::vector<double> values;
  for (const std::string_view term : split(node_.text().get())) values.push_back(evaluate(term, {}));
  return values;
}

Vec3 Node::point() const { return {number("X"), number("Y"), number("Z")}; }

void Node::fail(std::string_view attribute, const std::string& message) const {
  throw InputError(origin(attribute), message);
}

void Node::refuse(std::string_view attribute, std::string_view feature, std::string_view remedy) const {
  fail(attribute, std::format("{} is not supported yet.\n{}", feature, remedy));
}

}  // namespace fieldfare::openems
