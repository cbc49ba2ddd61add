#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fieldfare {

enum class Dimension {
  none,
  length,
  frequency,
  time,
  resistance,
  capacitance,
  inductance,
  conductivity,
  magnetic_conductivity,
  speed,
  temperature,
  pressure,
  force,
  energy,
  power,
  heat_flux,
  thermal_conductivity,
  heat_transfer,
  density,
  mass,
  acceleration,
  voltage,
  electric_field,
};

/// The unit is `multiple` times 10^`exponent` of the SI unit. The power of ten is kept apart so that it can be applied
/// to a number's decimal digits, without rounding.
struct Unit {
  Dimension dimension = Dimension::none;
  int exponent = 0;
  int multiple = 1;
  double zero = 0;  ///< The SI value at which its scale starts: 273.15 for degrees Celsius.

  /// In SI units.
  [[nodiscard]] double size() const { return to_si(1); }
  /// The double nearest to the product of the unit and the shortest decimal that `value` stands for. So 1.524 mm,
  /// 1524 um and 60 mil are all the same double.
  [[nodiscard]] double to_si(double value) const;
  /// The reverse. Going there and back gives the same bits where the unit is a power of ten and the number was typed.
  [[nodiscard]] double from_si(double value) const;
};

/// Rounds to the 15 decimal digits that every double holds, so that 0.1 + 0.2 becomes 0.3.
double round_decimal(double value);

/// From a symbol with or without an SI prefix, such as "GHz" or "mil".
std::optional<Unit> find_unit(std::string_view symbol);

/// Such as "Hz"; empty for none.
std::string_view si_symbol(Dimension dimension);
/// Such as "a frequency".
std::string_view noun(Dimension dimension);

struct PrefixedUnit {
  std::string symbol;
  double size = 1;
};
/// The unit in which the value lies between 1 and 1000.
PrefixedUnit prefixed_unit(double value, Dimension dimension);

/// For people: "2.45 GHz".
std::string with_prefix(double value, Dimension dimension, int digits = 5);
/// For people: "1.5 GB".
std::string describe_bytes(double bytes);

}  // namespace fieldfare
