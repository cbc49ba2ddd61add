#include <iterator>
#include <sstream>

#include "cli/shell.hpp"

namespace fieldfare::testing {
namespace {

const std::string two_by_two = "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 2\n2 2 3\n";

/// The numbers after the first line, sizes included.
void check_market_file(const std::string& text, const std::string& kind, const std::vector<double>& expected) {
  std::istringstream words(text);
  std::string banner;
  std::getline(words, banner);
  CHECK(banner == "%%MatrixMarket matrix " + kind);
  const std::vector<double> numbers(std::istream_iterator<double>(words), {});
  REQUIRE(numbers.size() == expected.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) CHECK_THAT(numbers[i], WithinAbs(expected[i], 1e-14));
}

TEST_CASE("solve saves X, for ones or for complex right sides") {
  const Shell shell;
  shell.write("A.mtx", two_by_two);
  const Reply reply = shell.fieldfare("solve A.mtx -o X.mtx");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.out, says("2 x 2, 4 entries, real symmetric") && says("dense LU") && says("Residual"));
  check_market_file(shell.read("X.mtx"), "array real general", {2, 1, 0.125, 0.25});

  shell.write("B.mtx", "%%MatrixMarket matrix coordinate complex general\n2 2 2\n1 2 4 2\n2 2 2 3\n");
  const Reply quiet = shell.fieldfare("solve A.mtx B.mtx -o X.mtx --method cg --tolerance 1e-14 --quiet");
  CHECK((quiet.out + quiet.errors).empty());
  check_market_file(shell.read("X.mtx"), "array complex general", {2, 2, 0, 0, 0, 0, 1, 0, 0, 1});
}

TEST_CASE("solve writes nothing when it fails, and spares its inputs") {
  const Shell shell;
  shell.write("A.mtx", two_by_two);
  shell.write("singular.mtx", edited(two_by_two, "2 2 3\n1 1 4", "2 2 3\n1 1 1.3333333333333333"));
  shell.write("cut.mtx", edited(two_by_two, "2 2 3", "2 2 4"));
  shell.write("huge.mtx", edited(two_by_two, "2 2 3", "2000000000 2000000000 3"));
  shell.write("long.mtx", "%%MatrixMarket matrix array real general\n3 1\n1\n1\n1\n");
  for (const auto& [arguments, status, message] :
       std::vector<std::tuple<std::string, int, std::string>>{{"singular.mtx -o X.mtx", 3, "singular"},
                                                              {"huge.mtx -o X.mtx", 3, "too few entries"},
                                                              {"cut.mtx -o X.mtx", 2, "cut.mtx:5: the file ends"},
                                                              {"A.mtx long.mtx -o X.mtx", 2, "columns of 2 rows"},
                                                              {"long.mtx -o X.mtx", 2, "must be square"},
                                                              {"A.mtx -o ./A.mtx", 2, "is an input"},
                                                              {"A.mtx -o nowhere/X.mtx", 2, "folder does not exist"},
                                                              {"A.mtx --tolerance 0", 2, "between 0 and 1"}}) {
    const Reply reply = shell.fieldfare("solve " + arguments);
    CHECK(reply.status == status);
    CHECK_THAT(reply.errors, says(message));
  }
  CHECK_FALSE(shell.has("X.mtx"));
  CHECK(shell.read("A.mtx") == two_by_two);
}

}  // namespace
}  // namespace fieldfare::testing
