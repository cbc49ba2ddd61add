#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/units.hpp"
#include "fieldfare/io/expression.hpp"

namespace fieldfare::io::toml {

/// Gives the SI value of the numbers in a model: bare, with a unit ("62 mil"), or expressions in parameters.
/// Inside an expression, and in a parameter, lengths are in the model's unit and all else is SI.
class Quantities {
 public:
  struct Definition {
    std::string text;
    Origin origin;
  };
  using Definitions = std::map<std::string, Definition, std::less<>>;

  void set_length_unit(const Unit& unit) { length_unit_ = unit; }
  /// Parameters may use one another in any order. Returns their values.
  std::map<std::string, double> define(Definitions parameters);

  [[nodiscard]] double to_si(double bare, Dimension dimension) const;
  double to_si(std::string_view typed, Dimension dimension, const Origin& origin);
  /// Unless the angle is zero, a unit must be in the text or in a parameter that it uses.
  double to_radians(std::string_view typed, const Origin& origin);
  /// Likewise, even for zero.
  double to_kelvin(std::string_view typed, const Origin& origin);
  /// An expression with numbers in place of its parameters and units. Text in quotes stays. Throws InputError
  /// if it uses a parameter that has the name of one of `outputs`.
  [[nodiscard]] std::string substitute(std::string_view typed, std::span<const std::string_view> outputs,
                                       const Origin& origin) const;

 private:
  struct Measure {
    double number = 0;
    Unit unit;
    std::string_view text;
  };
  /// An expression with its units converted away.
  struct Scan {
    std::string plain;
    std::vector<Measure> measures;
    std::vector<std::string_view> names;
    bool holds_angle = false;
    bool holds_temperature = false;
    bool is_output = false;
  };

  [[nodiscard]] Scan scan(std::string_view text, const Origin& origin) const;
  void scan_number(std::string_view& text, Scan& found, const Origin& origin) const;
  Unit take_unit(std::string_view& rest, const Origin& origin) const;
  void evaluate_parameter(const std::string& name, std::vector<std::string>& waiting);
  /// Throws InputError if `name` is a parameter that is one number with a unit of another kind.
  void check_parameter(std::string_view name, Dimension dimension, const Origin& origin) const;

  Unit length_unit_{Dimension::length};
  Definitions definitions_;
  std::map<std::string, double> values_;
  std::set<std::string, std::less<>> angles_;        ///< The parameters that are made from an angle.
  std::set<std::string, std::less<>> temperatures_;  ///< Likewise.
  Calculator calculator_;
};

}  // namespace fieldfare::io::toml
