#include "fieldfare/io/outputs/evaluator.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <numbers>

#include "fieldfare/base/text.hpp"

namespace fieldfare::io::outputs {
namespace {

/// Bounds the depth of recursion.
constexpr std::size_t longest_expression = 2000;

/// From the loosest to the tightest. A longer spelling comes before its own start.
const std::vector<std::vector<std::string_view>> operators{
    {"||", "|"}, {"&&", "&"}, {"==", "=", "!=", "<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}};

Value arithmetic(char sign, Arguments pair) {
  const bool complex = pair[0].complex || pair[1].complex;
  return combine(pair, [=](auto x) -> Complex {
    if (sign == '+') return x[0] + x[1];
    if (sign == '-') return x[0] - x[1];
    if (sign == '*') return complex ? x[0] * x[1] : x[0].real() * x[1].real();
    if (sign == '/') return complex ? x[0] / x[1] : x[0].real() / x[1].real();
    return complex ? std::pow(x[0], x[1]) : std::pow(x[0].real(), x[1].real());
  });
}

bool in_name(unsigned char letter) { return std::isalnum(letter) || letter == '_'; }

}  // namespace

Evaluator::Evaluator(Functions functions, bool rehearsal)
    : functions_(std::move(functions)),
      rehearsal_(rehearsal),
      names_{{"pi", constant(std::numbers::pi)},
             {"e", constant(std::numbers::e)},
             {"j", Value{.complex = true}.with({0, 1})}} {}

Value Evaluator::evaluate(std::string_view text) {
  if (text.size() > longest_expression) {
    throw Fault(
        std::format("it is longer than {} letters.\nSplit it: an output may use those before it.", longest_expression));
  }
  rest_ = text;
  Value value = binary(0);
  if (!trim(rest_).empty()) expected("an operator");
  return value;
}

std::vector<std::string_view> Evaluator::names() const {
  std::vector<std::string_view> all;
  all.reserve(names_.size());
  for (const auto& entry : names_) all.push_back(entry.first);
  return all;
}

bool Evaluator::take(std::string_view token) {
  rest_ = trim(rest_);
  if (!rest_.starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

void Evaluator::expected(std::string_view what) const {
  const std::string_view rest = trim(rest_);
  throw Fault(std::format("expected {} {}.", what, rest.empty() ? "at the end" : std::format("before \"{}\"", rest)));
}

Value Evaluator::binary(std::size_t level) {
  if (level == operators.size()) return unary();
  Value left = binary(level + 1);
  while (true) {
    const auto sign = std::ranges::find_if(operators[level], [&](std::string_view token) { return take(token); });
    if (sign == operators[level].end()) return left;
    const Value pair[] = {left, binary(level + 1)};
    const bool plain = sign->find_first_of("+-*/") == 0;
    left = plain ? arithmetic(sign->front(), pair) : calculate(std::format("x0 {} x1", *sign), pair, *sign);
  }
}

Value Evaluator::unary() {
  if (take("+")) return unary();
  if (take("-")) return arithmetic('-', std::array{constant(0), unary()});
  if (take("!")) return calculate("!x0", std::array{unary()}, "!");
  Value base = primary();
  if (!take("^")) return base;
  Value result = arithmetic('^', std::array{base, unary()});
  result.power = false;
  return result;
}

Value Evaluator::primary() {
  if (take("(")) {
    Value inner = binary(0);
    if (!take(")")) expected("\")\"");
    return inner;
  }
  for (const std::string_view quote : {"'", "\""}) {
    if (!take(quote)) continue;
    Value name{.name = std::string(rest_.substr(0, rest_.find(quote)))};
    rest_.remove_prefix(name.name.size());
    if (!take(quote)) expected("a closing quote");
    return name;
  }
  if (!rest_.empty() && (std::isdigit(static_cast<unsigned char>(rest_[0])) || rest_[0] == '.')) {
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc{}) expected("a number");
    rest_.remove_prefix(end - rest_.data());
    return constant(number);
  }
  const std::string name(rest_.begin(), std::ranges::find_if_not(rest_, in_name));
  if (name.empty()) expected("a number or a function");
  rest_.remove_prefix(name.size());
  if (take("(")) return call(name);
  const auto known = names_.find(name);
  return known != names_.end() ? known->second : Value{.name = name};
}

Value Evaluator::call(const std::string& name) {
  std::vector<Value> arguments;
  std::vector<std::string> variables;
  while (!take(")")) {
    if (!arguments.empty() && !take(",")) expected("\",\" or \")\"");
    variables.push_back(std::format("x{}", arguments.size()));
    arguments.push_back(binary(0));
  }
  const auto found = functions_.find(name);
  if (found == functions_.end())
    return calculate(std::format("{}({})", name, joined(variables, ", ")), arguments, name);
  const Function& function = found->second;
  if (arguments.size() < function.fewest || arguments.size() > function.most) {
    throw Fault(std::format("{0} has the wrong number of arguments. Write {0}{1}.", name, function.parameters));
  }
  Value result = function.call(arguments);
  return rehearsal_ && result.measured && !result.is_curve() ? result.with(NAN) : result;
}

Value Evaluator::calculate(const std::string& formula, Arguments arguments, std::string_view operation) {
  std::vector<std::string> variables;
  variables.reserve(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) variables.push_back(std::format("x{}", i));
  Calculator::Function function;
  try {
    function = calculator_.compile(formula, variables, {});
  } catch (const InputError&) {
    std::vector<std::string_view> known;
    for (const auto& entry : functions_) known.push_back(entry.first);
    throw Fault(std::format("there is no function \"{}\" of {} argument{}. {}", operation, arguments.size(),
                            arguments.size() == 1 ? "" : "s", suggestion(operation, known)));
  }
  Value result = combine(arguments, [function](auto numbers) {
    std::vector<double> reals;
    for (const Complex number : numbers) reals.push_back(number.real());
    return std::ranges::any_of(reals, [](double real) { return std::isnan(real); }) ? NAN : function(reals);
  });
  if (result.complex)
    throw Fault(std::format("\"{}\" takes real numbers.\nTake db, abs, phase, real or imag first.", operation));
  result.power = false;
  return result;
}

}  // namespace fieldfare::io::outputs
