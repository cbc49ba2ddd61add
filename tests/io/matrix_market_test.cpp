#include <format>
#include <random>

#include "fieldfare/io/matrix_market/reader.hpp"
#include "fieldfare/io/matrix_market/writer.hpp"
#include "support/messages.hpp"

namespace fieldfare::io::matrix_market {
namespace {

using testing::says;

Entries read_market(const std::string& kind_and_body) {
  return parse("%%MatrixMarket matrix " + kind_and_body, "a.mtx", 2);
}

/// Also checks that the sparse form holds the same.
template <class T = double>
std::vector<T> dense_market(const std::string& kind_and_body) {
  const Entries entries = read_market(kind_and_body);
  const std::vector<T> dense = to_dense<T>(entries);
  CHECK(to_dense<T>(parse(format_coordinate(compress<T>(entries, 3), 2), "copy", 1)) == dense);
  return dense;
}

std::string market_refusal(const std::string& kind_and_body) {
  return testing::refusal([&] { read_market(kind_and_body); });
}

TEST_CASE("each format, field and symmetry of Matrix Market gives its matrix") {
  using Reals = std::vector<double>;
  using Complexes = std::vector<Complex>;
  CHECK(dense_market("coordinate real general\n2 3 3\n2 3 5\n1 2 1.5\n2 3 1\n") == Reals{0, 1.5, 0, 0, 0, 6});
  CHECK(dense_market("coordinate integer symmetric\n2 2 2\n1 1 4\n2 1 -1\n") == Reals{4, -1, -1, 0});
  CHECK(dense_market("coordinate integer symmetric\n2 2 2\n1 1 4\n1 2 -1\n") == Reals{4, -1, -1, 0});
  CHECK(dense_market("coordinate pattern symmetric\n2 2 1\n2 1\n") == Reals{0, 1, 1, 0});
  CHECK(dense_market("coordinate real skew-symmetric\n2 2 1\n2 1 3\n") == Reals{0, -3, 3, 0});
  CHECK(dense_market("array real general\n2 3\n1\n2\n3\n4\n5\n6\n") == Reals{1, 3, 5, 2, 4, 6});
  CHECK(dense_market("array real symmetric\n2 2\n1\n2\n3\n") == Reals{1, 2, 2, 3});
  CHECK(dense_market("array real skew-symmetric\n3 3\n1\n2\n3\n") == Reals{0, -1, -2, 1, 0, -3, 2, 3, 0});
  CHECK(dense_market<Complex>("coordinate complex symmetric\n2 2 1\n2 1 1 2\n") == Complexes{0, {1, 2}, {1, 2}, 0});
  CHECK(dense_market<Complex>("array complex hermitian\n2 2\n1 0\n2 3\n4 0\n") == Complexes{1, {2, -3}, {2, 3}, 4});
  CHECK(dense_market<Complex>("array real general\n1 1\n7\n") == Complexes{7});
}

TEST_CASE("Matrix Market files are read as people save them") {
  const Entries entries = parse(
      "\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Real General\r\n% A comment\r\n\r\n  1\t6  6 \r\n"
      "1 1 +1.5D+02\r\n\r\n% Another\r\n+1 2 -.25\r\n1 3 1.0-300\r\n1 4 1e-400 % Underflows\r\n1 5 2.\r\n1 6 1E3",
      "a.mtx", 1);
  CHECK(to_dense<double>(entries) == std::vector<double>{150, -0.25, 1e-300, 0, 2, 1000});
  REQUIRE(entries.warnings.size() == 1);
  CHECK_THAT(entries.warnings[0].message, says("a.mtx:12: the last line has no end"));
}

TEST_CASE("a fault in a Matrix Market file is given with its line") {
  const std::string general = "coordinate real general\n2 2 2\n1 1 1\n";
  CHECK_THAT(market_refusal(general), says("a.mtx:3: the file ends after 1 of its 2 entries"));
  CHECK_THAT(market_refusal(general + "2 2"), says("a.mtx:4: the line ends where a finite number should be"));
  CHECK_THAT(market_refusal(general + "0 1 1\n"), says("a.mtx:4: expected a row from 1 to 2, but found \"0\""));
  CHECK_THAT(market_refusal(general + "1 3 1\n"), says("a.mtx:4: expected a column from 1 to 2"));
  for (const std::string number : {"nan", "inf", "1e999", "1,5", "1e", "+-1", "1-2"}) {
    CHECK_THAT(market_refusal(std::format("{}2 2 {}\n", general, number)), says("a.mtx:4: expected a finite number"));
  }
  CHECK_THAT(market_refusal(general + "2 2 1 1\n"), says("a.mtx:4: expected the end of the entry"));
  CHECK_THAT(market_refusal(general + "2 2 1\n\n2 1 1\n1 2 1\n"), says("a.mtx:6: this entry is one more than the 2"));
  CHECK_THAT(market_refusal("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"),
             says("a.mtx:4: a file with a symmetry"));
  CHECK_THAT(market_refusal("coordinate real skew-symmetric\n2 2 1\n1 1 1\n"), says("a.mtx:3: a skew-symmetric"));
  CHECK_THAT(market_refusal("coordinate real symmetric\n2 3 0\n"), says("a.mtx:2: only a square"));
  CHECK_THAT(market_refusal("coordinate quaternion general\n"), says("a.mtx:1: expected \"real\""));
  CHECK_THAT(market_refusal("array real general\n% Comment\n"),
             says("a.mtx:2: the file ends before its line of sizes"));
  CHECK_THAT(market_refusal("array real general\n2000000000 2000000000\n1\n"), says("ends after 1 of its"));
  CHECK_THAT(testing::refusal([] { parse("", "a.mtx", 1); }), says("the file is empty"));
  CHECK_THAT(testing::refusal([] { parse("1 1 1\n", "a.mtx", 1); }), says("not a Matrix Market file"));
}

TEST_CASE("a large Matrix Market file reads back exactly, and its faults keep their lines") {
  const int order = 300, count = 100000;
  std::mt19937 random(5);
  std::vector<double> dense(Index{order} * order);
  std::string text = std::format("coordinate real general\n{0} {0} {1}\n", order, count);
  for (int k = 0; k < count; ++k) {
    const Index row = random() % order, column = random() % order;
    const double value = std::normal_distribution<double>()(random);
    dense[row * order + column] += value;
    text += std::format("{} {} {}\n", row + 1, column + 1, value);
  }
  CHECK((dense_market(text) == dense));
  CHECK((to_dense<double>(parse(format_array(dense, 200, 450, 3), "copy", 2)) == dense));
  CHECK_THAT(market_refusal(text + "1 1 x\n"), says(std::format("a.mtx:{}: ", count + 3)));
}

}  // namespace
}  // namespace fieldfare::io::matrix_market
