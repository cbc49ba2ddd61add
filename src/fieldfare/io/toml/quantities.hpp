#pragma once

#include <map>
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
  };

  [[nodiscard]] Scan scan(std::string_view text, const Origin& origin) const;
  Unit take_unit(std::string_view& rest, const Origin& origin) const;
  void evaluate_parameter(const std::string& name, std::vector<std::string>& waiting);

  Unit length_unit_{Dimension::length};
  Definitions definitions_;
  std::map<std::string, double> values_;
  Calculator calculator_;
};

}  // namespace fieldfare::io::toml
