// What a part of an output's expression stands for: a number, a curve or a name.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"
#include "fieldfare/base/units.hpp"

namespace fieldfare::io::outputs {

/// What is wrong with an expression. Whoever catches it knows where that was written.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Value {
  std::function<Complex(double place)> at;  ///< Empty for a name. A number is the same at every place.
  std::vector<double> knots;                ///< Where a curve was sampled, rising. A number has none.
  Dimension along = Dimension::frequency;
  bool complex = false;
  bool power = false;     ///< Its decibels are 10 log, not 20.
  bool measured = false;  ///< It depends on the results, so it is not known before the solve.
  std::string name;

  [[nodiscard]] bool is_name() const { return !at; }
  [[nodiscard]] bool is_curve() const { return !knots.empty(); }
  /// Throws Fault unless it is one real number. `role` starts the message.
  [[nodiscard]] double number(std::string_view role) const;
  /// The same kind of value, but one number.
  [[nodiscard]] Value with(Complex number) const;
};

using Arguments = std::span<const Value>;

/// Thrown where a name stands in place of a number.
struct UndefinedName {
  std::string name;
};

Value constant(double number);

/// Applies a function place by place. The result is complex, a power or measured if any argument is.
Value combine(Arguments arguments, const std::function<Complex(std::span<const Complex>)>& function);

/// A measured curve through samples, cubic between them. Whenever it is read, `doubt` rises to the estimated error
/// there, as a share of the samples nearby.
Value interpolate(std::vector<double> knots, std::vector<Complex> samples, double& doubt);

/// Throws Fault if `place` lies outside the curve.
Value read_at(const Value& curve, const Value& place);
Value restrict_to(Value curve, const Value& from, const Value& to);

/// These take real curves. `sign` is 1 for the highest or above, and -1 for the lowest or below.
double place_of_extreme(const Value& curve, int sign);
double mean(const Value& curve);
std::vector<double> crossings(const Value& curve, double level);
double widest_stretch(const Value& curve, double level, int sign);

}  // namespace fieldfare::io::outputs
