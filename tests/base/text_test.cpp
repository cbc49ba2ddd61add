#include "fieldfare/base/text.hpp"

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
