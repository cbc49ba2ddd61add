#include "fieldfare/io/toml/quantities.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/base/decimal.hpp"
#include "fieldfare/base/text.hpp"

namespace fieldfare::io::toml {
namespace {

constexpr std::size_t deepest_chain = 1000, longest_unit = 16;

const std::map<std::string_view, double> radians_per_unit{{"deg", pi / 180}, {"\u00b0", pi / 180}, {"rad", 1}};

/// Bytes beyond ASCII count, for the micro and ohm signs.
bool starts_word(unsigned char letter) { return std::isalpha(letter) || letter == '_' || letter >= 0x80; }
bool continues_word(unsigned char letter) { return starts_word(letter) || std::isdigit(letter); }

std::string_view leading_word(std::string_view text) {
  if (text.empty() || !starts_word(text.front())) return {};
  return {text.begin(), std::ranges::find_if_not(text, continues_word)};
}

bool starts_number(unsigned char letter) { return std::isdigit(letter) || letter == '.'; }

/// A word, text in quotes, or else one letter.
std::string_view leading_token(std::string_view text) {
  const std::size_t closing = text.front() == '\'' || text.front() == '"' ? text.find(text.front(), 1) : text.npos;
  return text.substr(0, closing != text.npos ? closing + 1 : std::max<std::size_t>(leading_word(text).size(), 1));
}

/// Numbers copied from a data sheet come with its no-break spaces, thin spaces and minus signs.
std::string untypeset(std::string_view typeset) {
  constexpr std::pair<std::string_view, const char*> signs[] = {
      {"\u00a0", " "}, {"\u2009", " "}, {"\u202f", " "}, {"\u2212", "-"}};
  std::string text(typeset);
  for (const auto& [sign, plain] : signs) {
    for (auto place = text.find(sign); place != std::string::npos; place = text.find(sign, place)) {
      text.replace(place, sign.size(), plain);
    }
  }
  return std::string(trim(text));
}

/// A temperature in degrees Celsius becomes kelvin at once, so only some uses of it mean what they say: at the start of
/// an expression or a bracket, or in an output as what is subtracted. A minus sign that is its own leaves `before`.
double take_celsius_sign(std::string& before, std::string_view after, bool is_output, const Origin& origin) {
  const auto starts_here = [](std::string_view text) {
    return text.empty() || text.back() == '(' || text.back() == ',';
  };
  const std::string_view lead = trim(before);
  if (after.empty() || !std::string_view("*/^").contains(after.front())) {
    if (starts_here(lead)) return 1;
    if (lead.ends_with('-') && starts_here(trim(lead.substr(0, lead.size() - 1)))) {
      before.resize(before.rfind('-'));
      return -1;
    }
    if (lead.ends_with('-') && is_output) return 1;
  }
  throw InputError(origin,
                   "degrees Celsius cannot be scaled or added, since their zero is not absolute.\n"
                   R"(Put the temperature first and give a difference in K, as "25 degC + 10 K" or "0 degC + t".)");
}

}  // namespace

Unit Quantities::take_unit(std::string_view& rest, const Origin& origin) const {
  std::string_view symbol = leading_word(rest);
  const std::size_t above = symbol.size();
  if (rest.substr(above).starts_with('/') && !definitions_.contains(leading_word(rest.substr(above + 1)))) {
    for (std::size_t size = above + 2; size <= std::min(rest.size(), longest_unit); ++size) {
      if ((size == rest.size() || !continues_word(rest[size])) && find_unit(rest.substr(0, size)))
        symbol = rest.substr(0, size);
    }
  }
  rest.remove_prefix(symbol.size());
  if (const auto unit = find_unit(symbol)) return *unit;
  if (definitions_.contains(symbol) || symbol == "pi") {
    throw InputError(origin, std::format("there is no operator before \"{0}\". Write a product as 2*{0}.", symbol));
  }
  if (symbol == "C" || symbol == "degF" || symbol == "\u00b0F")
    throw InputError(origin,
                     std::format(R"("{}" is not a unit here. Write a temperature as "25 degC" or "298 K".)", symbol));
  constexpr std::string_view usual[] = {
      "m",   "cm", "mm", "um", "nm", "in",  "mil",  "Hz", "kHz", "MHz", "GHz", "THz", "ohm", "kohm", "pF",  "nF",  "fF",
      "S/m", "nH", "pH", "ps", "ns", "deg", "degC", "K",  "W",   "mW",  "Pa",  "kPa", "MPa", "GPa",  "psi", "bar", "N"};
  throw InputError(origin, std::format("\"{}\" is not a unit. {}", symbol, suggestion(symbol, usual)));
}

void Quantities::scan_number(std::string_view& text, Scan& found, const Origin& origin) const {
  double number = NAN;  // Stays if out of range.
  const char* start = text.data();
  const std::size_t digits = std::max<std::size_t>(std::from_chars(start, start + text.size(), number).ptr - start, 1);
  std::string_view rest = trim(text.substr(digits));
  const std::string_view word = leading_word(rest);
  if (word.empty()) {
    found.plain += text.substr(0, digits);
    rest = text.substr(digits);
  } else if (const auto angle = radians_per_unit.find(word); angle != radians_per_unit.end()) {
    found.plain += decimal(number * angle->second);
    found.holds_angle = true;
    rest.remove_prefix(word.size());
  } else {
    const Unit unit = take_unit(rest, origin);
    if (unit.zero != 0) number *= take_celsius_sign(found.plain, trim(rest), found.is_output, origin);
    found.holds_temperature |= unit.dimension == Dimension::temperature;
    found.measures.push_back({number, unit, {text.begin(), rest.begin()}});
    const double si = unit.to_si(number);
    found.plain += decimal(unit.dimension == Dimension::length ? length_unit_.from_si(si) : si);
  }
  text = rest;
}

Quantities::Scan Quantities::scan(std::string_view text, const Origin& origin) const {
  Scan found;
  while (!text.empty()) {
    if (starts_number(text.front())) {
      scan_number(text, found, origin);
      continue;
    }
    const std::string_view token = leading_token(text);
    if (starts_word(token.front())) found.names.push_back(token);
    found.holds_angle |= angles_.contains(token);
    found.holds_temperature |= temperatures_.contains(token);
    found.plain += token;
    text.remove_prefix(token.size());
  }
  return found;
}

void Quantities::evaluate_parameter(const std::string& name, std::vector<std::string>& waiting) {
  if (values_.contains(name)) return;
  const auto& [text, origin] = definitions_.at(name);
  if (const auto loop = std::ranges::find(waiting, name); loop != waiting.end()) {
    throw InputError(origin, std::format("\"{0}\" depends on itself: {1} -> {0}.\nGive one of these a plain value.",
                                         name, joined(std::ranges::subrange(loop, waiting.end()), " -> ")));
  }
  if (waiting.size() == deepest_chain) {
    throw InputError(origin, std::format("parameters depend on one another more than {} deep.", deepest_chain));
  }
  const Scan found = scan(text, origin);
  waiting.push_back(name);
  for (const std::string_view used : found.names) {
    if (definitions_.contains(used)) evaluate_parameter(std::string(used), waiting);
  }
  waiting.pop_back();
  const double value = calculator_.evaluate(found.plain, origin);
  if (!std::isfinite(value)) throw InputError(origin, std::format("\"{}\" is not a finite number.", text));
  calculator_.define(name, value, origin);
  values_[name] = value;
  const Scan complete = scan(text, origin);
  if (complete.holds_angle) angles_.insert(name);
  if (complete.holds_temperature) temperatures_.insert(name);
}

std::map<std::string, double> Quantities::define(Definitions parameters) {
  definitions_ = std::move(parameters);
  // Known by name from the start, so that a misspelt one gets the right suggestion.
  for (auto& [name, definition] : definitions_) {
    calculator_.define(name, NAN, definition.origin);
    definition.text = untypeset(definition.text);
  }
  std::vector<std::string> waiting;
  for (const auto& definition : definitions_) evaluate_parameter(definition.first, waiting);
  return values_;
}

double Quantities::to_si(double bare, Dimension dimension) const {
  return dimension == Dimension::length ? length_unit_.to_si(bare) : bare;
}

void Quantities::check_parameter(std::string_view name, Dimension dimension, const Origin& origin) const {
  const auto parameter = definitions_.find(name);
  if (parameter == definitions_.end() || dimension == Dimension::none) return;
  const std::string& text = parameter->second.text;
  for (const Measure& measure : scan(text, origin).measures) {
    if (measure.text != text || measure.unit.dimension == dimension) continue;
    throw InputError(origin, std::format("{} = \"{}\" is {}, but this key takes {}.", name, text,
                                         noun(measure.unit.dimension), noun(dimension)));
  }
}

double Quantities::to_si(std::string_view typed, Dimension dimension, const Origin& origin) {
  if (const auto number = parse_number(typed)) return to_si(*number, dimension);
  const std::string text = untypeset(typed);
  const Scan found = scan(text, origin);
  const bool negative = text.starts_with('-');
  check_parameter(std::string_view(text).substr(negative ? 1 : 0), dimension, origin);
  const bool lone = found.measures.size() == 1 && found.measures.front().text == text.substr(negative ? 1 : 0);
  if (found.holds_angle && found.names.empty()) {
    throw InputError(origin, std::format("\"{}\" is an angle, but this key takes {}.", text, noun(dimension)));
  }
  for (const Measure& measure : found.measures) {
    const bool may_cancel = dimension == Dimension::none && found.measures.size() + found.names.size() > 1;
    if (measure.unit.dimension == dimension || may_cancel) continue;
    throw InputError(origin, std::format("\"{}\" is {}, but this key takes {}.", measure.text,
                                         noun(measure.unit.dimension), noun(dimension)));
  }
  if (lone && dimension != Dimension::temperature)
    return (negative ? -1 : 1) * found.measures.front().unit.to_si(found.measures.front().number);
  return to_si(round_decimal(calculator_.evaluate(found.plain, origin)), dimension);
}

double Quantities::to_kelvin(std::string_view typed, const Origin& origin) {
  const double kelvin = to_si(typed, Dimension::temperature, origin);
  if (scan(untypeset(typed), origin).holds_temperature) return kelvin;
  throw InputError(origin, std::format("the temperature {} has no unit.\nWrite it as \"{} degC\" or \"{} K\".", typed,
                                       decimal(kelvin), decimal(kelvin)));
}

double Quantities::to_radians(std::string_view typed, const Origin& origin) {
  const std::string text = untypeset(typed);
  const Scan found = scan(text, origin);
  const double value = calculator_.evaluate(found.plain, origin);
  if (found.holds_angle || value == 0) return value;
  throw InputError(
      origin,
      std::format("the angle \"{}\" has no unit.\nWrite it as \"90 deg\", \"1.57 rad\" or \"turn * 1 deg\".", text));
}

std::string Quantities::substitute(std::string_view typed, std::span<const std::string_view> outputs,
                                   const Origin& origin) const {
  const std::string whole = untypeset(typed);
  Scan found{.is_output = true};
  for (std::string_view text = whole; !text.empty();) {
    if (starts_number(text.front())) {
      scan_number(text, found, origin);
      continue;
    }
    const std::string token(leading_token(text));
    text.remove_prefix(token.size());
    const auto value = trim(text).starts_with('(') ? values_.end() : values_.find(token);
    if (value == values_.end()) {
      found.plain += token;
    } else if (std::ranges::contains(outputs, token)) {
      throw InputError(origin,
                       std::format("\"{}\" is both a parameter and an earlier output.\nRename one of the two.", token));
    } else {
      found.plain += value->second < 0 ? '(' + decimal(value->second) + ')' : decimal(value->second);
    }
  }
  return found.plain;
}

}  // namespace fieldfare::io::toml
