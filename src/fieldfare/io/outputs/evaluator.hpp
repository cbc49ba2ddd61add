#pragma once

#include "fieldfare/io/expression.hpp"
#include "fieldfare/io/outputs/functions.hpp"

namespace fieldfare::io::outputs {

/// Reads expressions in complex numbers and curves. What it lacks for real numbers it takes from `Calculator`, so
/// an output may use all that the rest of a model may.
class Evaluator {
 public:
  /// In a rehearsal every measured number is NaN, since the results are blanks.
  Evaluator(Functions functions, bool rehearsal);

  /// Throws Fault or UndefinedName.
  Value evaluate(std::string_view text);
  void define(const std::string& name, Value value) { names_[name] = std::move(value); }
  [[nodiscard]] std::vector<std::string_view> names() const;

 private:
  bool take(std::string_view token);
  [[noreturn]] void expected(std::string_view what) const;
  Value binary(std::size_t level);
  Value unary();
  Value primary();
  Value call(const std::string& name);
  /// Applies an expression in x0, x1, ... to real arguments.
  Value calculate(const std::string& formula, Arguments arguments, std::string_view operation);

  Functions functions_;
  bool rehearsal_;
  std::map<std::string, Value> names_;
  Calculator calculator_;
  std::string_view rest_;
};

}  // namespace fieldfare::io::outputs
