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
  bool takes_prefix = true;  ///< When it is written for people.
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
    {Dimension::temperature, "K", "a temperature", false},
    {Dimension::pressure, "Pa", "a pressure"},
    {Dimension::force, "N", "a force"},
    {Dimension::energy, "J", "an energy"},
    {Dimension::power, "W", "a power"},
    {Dimension::heat_flux, "W/m2", "a heat flux"},
    {Dimension::thermal_conductivity, "W/(m K)", "a thermal conductivity", false},
    {Dimension::heat_transfer, "W/(m2 K)", "a heat transfer coefficient", false},
    {Dimension::density, "kg/m3", "a density", false},
    {Dimension::mass, "kg", "a mass", false},
    {Dimension::acceleration, "m/s2", "an acceleration", false},
    {Dimension::voltage, "V", "a voltage"},
    {Dimension::electric_field, "V/m", "an electric field"},
};

constexpr std::pair<std::string_view, int> prefixes[] = {
    {"", 0},  {"f", -15}, {"p", -12}, {"n", -9}, {"u", -6},      {"m", -3},      {"k", 3},
    {"M", 6}, {"G", 9},   {"T", 12},  {"P", 15}, {"\u00b5", -6}, {"\u03bc", -6},  // Micro sign and Greek mu.
};

constexpr double celsius_zero = 273.15;

constexpr std::pair<std::string_view, Unit> unprefixed_units[] = {
    {"cm", {Dimension::length, -2}},
    {"in", {Dimension::length, -4, 254}},
    {"mil", {Dimension::length, -7, 254}},
    {"degC", {Dimension::temperature, 0, 1, celsius_zero}},
    {"\u00b0C", {Dimension::temperature, 0, 1, celsius_zero}},
    {"bar", {Dimension::pressure, 5}},
    {"psi", {Dimension::pressure, -5, 689'475'729}},
    {"ksi", {Dimension::pressure, -2, 689'475'729}},
    {"N/m2", {Dimension::pressure}},
    {"N/mm2", {Dimension::pressure, 6}},
    {"W/cm2", {Dimension::heat_flux, 4}},
    {"W/mm2", {Dimension::heat_flux, 6}},
    {"g/cm3", {Dimension::density, 3}},
};

constexpr std::string_view other_ohms[] = {"Ohm", "ohms", "Ohms", "\u03a9", "\u2126"};  // Greek omega and ohm sign.

const Quantity& quantity(Dimension dimension) {
  return *std::ranges::find(quantities, dimension, &Quantity::dimension);
}

/// The one spelling of a unit that has several: "W/(m2 K)" for "W/m^2/K".
std::string usual_spelling(std::string_view symbol) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"^2", "2"},        {"^3", "3"},       {"\u00b2", "2"},    {"\u00b3", "3"}, {"\u00b7K", "K"},
      {" K", "K"},        {"*K", "K"},       {"-K", "K"},        {"/K", "K"},     {"/(mK)", "/mK"},
      {"/(m2K)", "/m2K"}, {"/mK", "/(m K)"}, {"/m2K", "/(m2 K)"}};
  std::string text(symbol);
  if (!text.contains('/')) return text;
  for (const auto& [other, usual] : spellings) {
    if (const std::size_t place = text.find(other); place != std::string::npos)
      text.replace(place, other.size(), usual);
  }
  return text;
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

double Unit::to_si(double value) const {
  return zero == 0 ? rescale(value, multiple, 1, exponent) : round_decimal(value + zero);
}

double Unit::from_si(double value) const { return rescale(value - zero, 1, multiple, -exponent); }

double round_decimal(double value) {
  char text[32];
  std::from_chars(text, std::to_chars(text, std::end(text), value, std::chars_format::scientific, 14).ptr, value);
  return value;
}

std::optional<Unit> find_unit(std::string_view symbol) {
  const std::string spelling = usual_spelling(symbol);
  symbol = spelling;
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
  const double thousands =
      std::isnormal(value) && quantity(dimension).takes_prefix ? std::floor(std::log10(std::abs(value)) / 3) : 0;
  const int exponent = 3 * static_cast<int>(std::clamp(thousands, -5.0, 5.0));
  const auto prefix = std::ranges::find(prefixes, exponent, &std::pair<std::string_view, int>::second)->first;
  return {std::string(prefix).append(si_symbol(dimension)), std::pow(10.0, exponent)};
}

std::string with_prefix(double value, Dimension dimension, int digits) {
  if (dimension == Dimension::none) return std::format("{:.{}g}", value, digits);
  const PrefixedUnit unit = prefixed_unit(value * (1 + 0.5 * std::pow(10.0, -digits)), dimension);  // 999.999 is 1 k.
  return std::format("{:.{}g} {}", value / unit.size, digits, unit.symbol);
}

std::string describe_bytes(double bytes) {
  const PrefixedUnit unit = prefixed_unit(bytes, Dimension::none);
  return std::format("{:.4g} {}B", bytes / unit.size, unit.symbol);
}

}  // namespace fieldfare
