#include "fieldfare/base/units.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

namespace fieldfare {
namespace {

struct Quantity {
  Dimension dimension;
  std::string_view symbol;
  std::string_view noun;
};

constexpr Quantity quantities[] = {
    {Dimension::none, "", "a plain number"},
    {Dimension::length, "m", "a length"},
    {Dimension::frequency, "Hz", "a frequency"},
    {Dimension::time, "s", "a time"},
    {Dimension::resistance, "ohm", "a resistance"},
    {Dimension::capacitance, "F", "a capacitance"},
    {Dimension::inductance, "H", "an inductance"},
    {Dimension::conductivity, "S/m", "a conductivity"},
    {Dimension::magnetic_conductivity, "ohm/m", "a magnetic conductivity"},
    {Dimension::speed, "m/s", "a speed"},
};

constexpr std::pair<std::string_view, int> prefixes[] = {
    {"", 0},  {"f", -15}, {"p", -12}, {"n", -9}, {"u", -6},      {"m", -3},      {"k", 3},
    {"M", 6}, {"G", 9},   {"T", 12},  {"P", 15}, {"\u00b5", -6}, {"\u03bc", -6},  // Micro sign and Greek mu.
};

constexpr std::pair<std::string_view, Unit> unprefixed_units[] = {
    {"cm", {Dimension::length, -2}},
    {"in", {Dimension::length, -4, 254}},
    {"mil", {Dimension::length, -7, 254}},
};

constexpr std::string_view other_ohms[] = {"Ohm", "ohms", "Ohms", "\u03a9", "\u2126"};  // Greek omega and ohm sign.

const Quantity& quantity(Dimension dimension) {
  return *std::ranges::find(quantities, dimension, &Quantity::dimension);
}

/// value * multiply / divide * 10^exponent, worked out on the shortest decimal digits of the value.
double rescale(double value, int multiply, int divide, int exponent) {
  if (value == 0 || !std::isfinite(value) || (multiply == divide && exponent == 0)) return value;
  char text[64];
  char* end = std::to_chars(text, std::end(text), value, std::chars_format::scientific).ptr;
  *end = '\0';
  const char* mark = std::find(text, end, 'e');
  exponent += static_cast<int>(std::strtol(mark + 1, nullptr, 10)) + 1;
  std::uint64_t digits = 0;
  for (const char* digit = text; digit != mark; ++digit) {
    if (*digit == '-' || *digit == '.') continue;
    digits = digits * 10 + (*digit - '0');
    --exponent;
  }
  const __uint128_t product = __uint128_t{digits} * multiply * 10;  // An inch is even, so a quotient may end in .5.
  const bool exact = product % divide == 0;
  end = std::format_to(text, "{}e{}", exact ? product / divide : product, exponent - 1);
  double magnitude = exponent > 0 ? HUGE_VAL : 0;  // Stays if out of range.
  std::from_chars(text, end, magnitude);
  return std::copysign(exact ? magnitude : magnitude / divide, value);
}

}  // namespace

double Unit::to_si(double value) const { return rescale(value, multiple, 1, exponent); }
double Unit::from_si(double value) const { return rescale(value, 1, multiple, -exponent); }

double round_decimal(double value) {
  char text[32];
  std::from_chars(text, std::to_chars(text, std::end(text), value, std::chars_format::scientific, 14).ptr, value);
  return value;
}

std::optional<Unit> find_unit(std::string_view symbol) {
  for (const auto& [name, unit] : unprefixed_units) {
    if (symbol == name) return unit;
  }
  for (const auto& [prefix, exponent] : prefixes) {
    if (!symbol.starts_with(prefix) || symbol == prefix) continue;
    std::string_view base = symbol.substr(prefix.size());
    if (std::ranges::contains(other_ohms, base)) base = "ohm";
    const auto found = std::ranges::find(quantities, base, &Quantity::symbol);
    if (found != std::end(quantities)) return Unit{found->dimension, exponent};
  }
  return std::nullopt;
}

std::string_view si_symbol(Dimension dimension) { return quantity(dimension).symbol; }
std::string_view noun(Dimension dimension) { return quantity(dimension).noun; }

PrefixedUnit prefixed_unit(double value, Dimension dimension) {
  const double thousands = std::isnormal(value) ? std::floor(std::log10(std::abs(value)) / 3) : 0;
  const int exponent = 3 * static_cast<int>(std::clamp(thousands, -5.0, 5.0));
  const auto prefix = std::ranges::find(prefixes, exponent, &std::pair<std::string_view, int>::second)->first;
  return {std::string(prefix).append(si_symbol(dimension)), std::pow(10.0, exponent)};
}

std::string with_prefix(double value, Dimension dimension, int digits) {
  if (dimension == Dimension::none) return std::format("{:.{}g}", value, digits);
  const PrefixedUnit unit = prefixed_unit(value, dimension);
  return std::format("{:.{}g} {}", value / unit.size, digits, unit.symbol);
}

std::string describe_bytes(double bytes) {
  const PrefixedUnit unit = prefixed_unit(bytes, Dimension::none);
  return std::format("{:.4g} {}B", bytes / unit.size, unit.symbol);
}

}  // namespace fieldfare
