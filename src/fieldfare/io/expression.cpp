#include "fieldfare/io/expression.hpp"

#include <muParser.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <mutex>
#include <numbers>
#include <unordered_map>

#include "fieldfare/base/text.hpp"

namespace fieldfare::io {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

double truth(bool condition) { return condition ? 1 : 0; }

/// A point that lies on a radius must compare as equal to it, though a change of unit has rounded it.
bool same(double a, double b) { return a == b || std::abs(a - b) <= 1e-13 * std::min(std::abs(a), std::abs(b)); }

// muparser's own operators are replaced, because its `=` assigns and it lacks `&` and `|`.
void define_operators(mu::Parser& parser) {
  parser.EnableBuiltInOprt(false);
  const auto define = [&](std::initializer_list<const char*> spellings, int precedence, Binary operation) {
    for (const char* spelling : spellings) parser.DefineOprt(spelling, operation, precedence);
  };
  define({"|", "||"}, mu::prLOR, [](double a, double b) { return truth(a != 0 || b != 0); });
  define({"&", "&&"}, mu::prLAND, [](double a, double b) { return truth(a != 0 && b != 0); });
  define({"=", "=="}, mu::prCMP, [](double a, double b) { return truth(same(a, b)); });
  define({"!="}, mu::prCMP, [](double a, double b) { return truth(!same(a, b)); });
  define({"<"}, mu::prCMP, [](double a, double b) { return truth(a < b && !same(a, b)); });
  define({"<="}, mu::prCMP, [](double a, double b) { return truth(a < b || same(a, b)); });
  define({">"}, mu::prCMP, [](double a, double b) { return truth(a > b && !same(a, b)); });
  define({">="}, mu::prCMP, [](double a, double b) { return truth(a > b || same(a, b)); });
  define({"+"}, mu::prADD_SUB, [](double a, double b) { return a + b; });
  define({"-"}, mu::prADD_SUB, [](double a, double b) { return a - b; });
  define({"*"}, mu::prMUL_DIV, [](double a, double b) { return a * b; });
  define({"/"}, mu::prMUL_DIV, [](double a, double b) { return a / b; });
  define({"%"}, mu::prMUL_DIV, [](double a, double b) { return std::fmod(a, b); });
  parser.DefineOprt("^", Binary{std::pow}, mu::prPOW, mu::oaRIGHT);
  parser.DefineInfixOprt("!", [](double a) { return truth(a == 0); });
}

void define_functions(mu::Parser& parser) {
  const std::pair<const char*, Unary> unary[] = {{"floor", std::floor}, {"ceil", std::ceil}, {"round", std::round},
                                                 {"trunc", std::trunc}, {"int", std::round}, {"exp2", std::exp2},
                                                 {"cbrt", std::cbrt},   {"j0", ::j0},        {"j1", ::j1},
                                                 {"y0", ::y0},          {"y1", ::y1}};
  for (const auto& [name, function] : unary) parser.DefineFun(name, function);
  parser.DefineFun("cot", +[](double x) { return 1 / std::tan(x); });
  parser.DefineFun("csc", +[](double x) { return 1 / std::sin(x); });
  parser.DefineFun("sec", +[](double x) { return 1 / std::cos(x); });
  parser.DefineFun("pow", Binary{std::pow});
  parser.DefineFun("hypot", Binary{std::hypot});
  parser.DefineFun("jn", +[](double order, double x) { return ::jn(static_cast<int>(std::lround(order)), x); });
  parser.DefineFun("yn", +[](double order, double x) { return ::yn(static_cast<int>(std::lround(order)), x); });
  parser.DefineFun("if", +[](double condition, double yes, double no) { return condition != 0 ? yes : no; });
}

std::string explain(const mu::ParserError& error, const mu::Parser& parser) {
  const std::string name = error.GetToken().substr(0, error.GetToken().find_first_not_of(parser.ValidNameChars()));
  if (parser.GetExpr().contains("**")) return "write a power as a^b.";
  if (error.GetCode() != mu::ecUNASSIGNABLE_TOKEN || name.empty()) {
    const std::string& message = error.GetMsg();
    return message.ends_with('.') ? message : message + '.';
  }
  std::vector<std::string_view> known(std::from_range, std::views::keys(parser.GetConst()));
  known.append_range(std::views::keys(parser.GetVar()));
  return std::format("\"{}\" is not defined. {}", name, suggestion(name, known));
}

/// Gives the parser its expression and evaluates it once, which is when muparser finds faults.
double first_value(mu::Parser& parser, std::string_view text, const Origin& origin) {
  const auto failure = [&](const std::string& reason) {
    return InputError(origin, std::format("cannot evaluate \"{}\": {}", text, reason));
  };
  std::string tight;  // muparser takes `sin (x)` for an unknown name.
  for (const char letter : text) {
    while (letter == '(' && tight.ends_with(' ')) tight.pop_back();
    tight += letter;
  }
  try {
    parser.SetExpr(tight);
    const double value = parser.Eval();
    if (parser.GetNumResults() != 1) throw failure("it holds a comma. Write one number, with a decimal point.");
    return value;
  } catch (const mu::ParserError& error) {
    throw failure(explain(error, parser));
  }
}

/// An expression in variables. A parser holds the values that it works on, so each thread of a team has its own.
class Compiled {
 public:
  Compiled(std::string_view text, std::vector<std::string> variables, mu::valmap_type constants, const Origin& origin)
      : text_(text), variables_(std::move(variables)), constants_(std::move(constants)) {
    for (const std::string& variable : variables_) constants_.erase(variable);
    prepare(seats_[0], origin);
  }

  double evaluate(std::span<const double> values) {
    FF_ASSERT(values.size() == variables_.size());
    Seat& seat = seats_[omp_get_thread_num() % seats_.size()];
    const std::lock_guard lock(seat.turn);
    if (!seat.parser) prepare(seat, {});
    std::ranges::copy(values, seat.values.begin());
    return seat.parser->Eval();
  }

 private:
  struct alignas(64) Seat {
    std::unique_ptr<mu::Parser> parser;
    std::vector<double> values;
    std::mutex turn;
  };

  void prepare(Seat& seat, const Origin& origin) const {
    static std::mutex shared_locale;  // muparser keeps one for all its parsers.
    const std::lock_guard lock(shared_locale);
    mu::Parser& parser = *(seat.parser = std::make_unique<mu::Parser>());
    seat.values.resize(variables_.size());
    define_operators(parser);
    define_functions(parser);
    for (const auto& [name, value] : constants_) parser.DefineConst(name, value);
    for (std::size_t i = 0; i < variables_.size(); ++i) parser.DefineVar(variables_[i], &seat.values[i]);
    first_value(parser, text_, origin);
  }

  std::string text_;
  std::vector<std::string> variables_;
  mu::valmap_type constants_;
  std::array<Seat, 32> seats_;
};

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

struct Calculator::State {
  mu::Parser parser;
  std::unordered_map<std::string, double> seen;
};

Calculator::Calculator() : state_(std::make_unique<State>()) {
  define_operators(state_->parser);
  define_functions(state_->parser);
  state_->parser.ClearConst();
  define("pi", std::numbers::pi);
  define("e", std::numbers::e);
}

Calculator::~Calculator() = default;

void Calculator::define(const std::string& name, double value, const Origin& origin) {
  try {
    state_->parser.DefineConst(name, value);
  } catch (const mu::ParserError&) {
    throw InputError(origin, std::format("\"{}\" cannot be used in expressions. Use up to 100 letters, digits and "
                                         "underscores, and do not start with a digit.",
                                         name));
  }
  state_->seen.clear();
}

double Calculator::evaluate(std::string_view text, const Origin& origin) {
  if (const auto number = parse_number(text)) return *number;
  std::string key(text);
  if (const auto found = state_->seen.find(key); found != state_->seen.end()) return found->second;
  const double value = first_value(state_->parser, text, origin);
  state_->seen.emplace(std::move(key), value);
  return value;
}

Calculator::Function Calculator::compile(std::string_view text, const std::vector<std::string>& variables,
                                         const Origin& origin) const {
  const auto compiled = std::make_shared<Compiled>(text, variables, state_->parser.GetConst(), origin);
  return [compiled](std::span<const double> values) { return compiled->evaluate(values); };
}

}  // namespace fieldfare::io
