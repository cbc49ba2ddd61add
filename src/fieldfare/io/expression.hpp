// Arithmetic in model files: + - * / % ^, comparisons and & | ! giving 0 or 1, if(c, a, b), the elementary functions,
// the Bessel functions j0 j1 jn y0 y1 yn, pi and e.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io {

/// The value of text that is one number and nothing else but blanks. `nan` and `inf` are numbers.
std::optional<double> parse_number(std::string_view text);

/// Evaluates expressions in named constants. Bad text throws InputError at `origin`. Results may be infinite or NaN.
class Calculator {
 public:
  /// Takes the values of its variables. It may be shared by threads.
  using Function = std::function<double(std::span<const double>)>;

  Calculator();
  ~Calculator();

  /// A constant may hide `pi` or `e`, and may share its name with a function.
  void define(const std::string& name, double value, const Origin& origin = {});
  /// Plain numbers and text seen before are not parsed.
  double evaluate(std::string_view text, const Origin& origin);
  /// For many evaluations. The function keeps the constants defined so far, and may outlive the calculator.
  [[nodiscard]] Function compile(std::string_view text, const std::vector<std::string>& variables,
                                 const Origin& origin) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fieldfare::io
