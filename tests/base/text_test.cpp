#include "fieldfare/base/text.hpp"

#include "fieldfare/base/decimal.hpp"
#include "support/catch.hpp"

using namespace fieldfare;

TEST_CASE("a misspelling gets the nearest word, and a stranger gets the list") {
  constexpr std::string_view words[] = {"permittivity", "permeability", "box"};
  CHECK(nearest("permitivity", words) == "permittivity");
  CHECK(nearest("Permeability", words) == "permeability");
  CHECK(nearest("bxo", words) == "box");
  CHECK(suggestion("boxx", words) == "Did you mean \"box\"?");
  CHECK(suggestion("colour", words) == "Choose from permittivity, permeability, box.");
}

TEST_CASE("a decimal has an exponent only where it is tiny or huge") {
  CHECK(decimal(1e5) == "100000");
  CHECK(decimal(-1e-4) == "-0.0001");
  CHECK(decimal(0) == "0");
  CHECK(decimal(2.5e-12) == "2.5e-12");
  CHECK(decimal(1.2345678901234567e19) == "1.2345678901234567e+19");
}
