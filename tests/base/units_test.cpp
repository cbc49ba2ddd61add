#include "fieldfare/base/units.hpp"

#include <random>

#include "support/catch.hpp"

using namespace fieldfare;

TEST_CASE("one length in different units is one double") {
  CHECK(find_unit("mm")->to_si(1.524) == 0.001524);
  CHECK(find_unit("um")->to_si(1524) == 0.001524);
  CHECK(find_unit("µm")->to_si(1524) == 0.001524);
  CHECK(find_unit("mil")->to_si(60) == 0.001524);
  CHECK(find_unit("in")->to_si(-0.06) == -0.001524);
  CHECK(find_unit("cm")->to_si(0.1524) == 0.001524);
}

TEST_CASE("symbols give their dimension and size") {
  const auto [symbol, dimension, size] =
      GENERATE(table<std::string, Dimension, double>({{"m", Dimension::length, 1},
                                                      {"GHz", Dimension::frequency, 1e9},
                                                      {"mHz", Dimension::frequency, 1e-3},
                                                      {"ms", Dimension::time, 1e-3},
                                                      {"kΩ", Dimension::resistance, 1e3},
                                                      {"fF", Dimension::capacitance, 1e-15},
                                                      {"MS/m", Dimension::conductivity, 1e6}}));
  REQUIRE(find_unit(symbol));
  CHECK(find_unit(symbol)->dimension == dimension);
  CHECK(find_unit(symbol)->size() == size);
}

TEST_CASE("a prefix alone, or the wrong case, is no unit") {
  CHECK_FALSE(find_unit(GENERATE("", "G", "ghz", "MM", "kmil")));
}

TEST_CASE("a typed number survives the trip to metres and back") {
  const Unit unit = *find_unit(GENERATE("m", "cm", "mm", "um", "nm", "in", "mil"));
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    const double typed = std::stod(std::to_string(random()) + "e-" + std::to_string(random() % 14));
    REQUIRE(unit.from_si(unit.to_si(typed)) == typed);
    REQUIRE_THAT(unit.to_si(typed), WithinRel(typed * unit.size(), 5e-16));  // Three roundings in the product.
  }
}

TEST_CASE("quantities are shown with the prefix that suits them") {
  CHECK(with_prefix(2.45e9, Dimension::frequency) == "2.45 GHz");
  CHECK(with_prefix(-5e-13, Dimension::capacitance) == "-500 fF");
  CHECK(with_prefix(0, Dimension::frequency) == "0 Hz");
  CHECK(describe_bytes(1.5e9) == "1.5 GB");
}
