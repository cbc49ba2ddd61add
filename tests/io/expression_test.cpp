#include "fieldfare/io/expression.hpp"

#include <numbers>

#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

TEST_CASE("expressions follow the rules of arithmetic") {
  const auto [text, value] =
      GENERATE(table<std::string, double>({{" +1.5e3 ", 1500},
                                           {"1 + 2 * 3", 7},
                                           {"8 / 4 / 2", 1},
                                           {"8 - 4 - 2", 2},
                                           {"2^3^2", 512},
                                           {"-2^2", -4},
                                           {"2*-3", -6},
                                           {"2^-1", 0.5},
                                           {"-1 + 3", 2},
                                           {"7 % 4", 3},
                                           {"(0.1 + 0.2 <= 0.3) + (0.1 + 0.2 > 0.3) + sec(0)", 2},
                                           {"(1 < 2) & (2 <= 2) & !(1 != 1)", 1},
                                           {"0 | 1 > 2", 0},
                                           {"if(3 = 4, 5, 6)", 6},
                                           {"log(e) + log10(100)", 3},
                                           {"cos (pi)", -1},
                                           {"pi", std::numbers::pi},
                                           {"jn(1, 2) - j1(2) + j0(0)", 1},
                                           {"max(1, 5, 2) + floor(2.7)", 7}}));
  CAPTURE(text);
  CHECK_THAT(io::Calculator().evaluate(text, {}), WithinAbs(value, 1e-15));
}

TEST_CASE("a constant may share its name with a function, and may change") {
  io::Calculator calculator;
  calculator.define("j0", 3);
  CHECK(calculator.evaluate("j0 * j0(0)", {}) == 3);
  calculator.define("j0", 4);
  CHECK(calculator.evaluate("j0 * j0(0)", {}) == 4);
}

TEST_CASE("a compiled function outlives its calculator, and = does not assign") {
  const auto function = io::Calculator().compile("(x = 3) + x * y", {"x", "y"}, {});
  CHECK(function(std::array{2.0, 5.0}) == 10);
  CHECK(function(std::array{3.0, 5.0}) == 16);
}

TEST_CASE("bad expressions are refused with their place") {
  io::Calculator calculator;
  calculator.define("width", 1);
  const auto message = [&](const char* text) {
    return refusal([&] { calculator.evaluate(text, {"a.toml", 3, "k"}); });
  };
  CHECK_THAT(message("widht/2"), says("a.toml:3: k: ") && says("Did you mean \"width\"?"));
  CHECK_THAT(message("1,5"), says("decimal point"));
  CHECK_THAT(message("(1 + 2"), says("cannot evaluate"));
  CHECK_THAT(message(""), says("cannot evaluate"));
}
