#include "kernels/sparse/matrices.hpp"
#include "support/devices.hpp"
#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::kernels;
using namespace fieldfare::testing;

TEMPLATE_TEST_CASE("the plain product is exact for any blocks", "[card]", double, Complex) {
  Stream stream(GENERATE(from_range(available_devices())));
  for (const Recipe& recipe : awkward_recipes()) {
    const auto host = matrix_of<TestType>(recipe);
    const auto matrix = upload(stream, host);
    for (const int count : {1, 2}) {
      CAPTURE(recipe.name, count);
      const auto x = small_numbers<TestType>(recipe.shape.columns() * count, 3);
      const Buffer<TestType> input(stream, x);
      Buffer<TestType> y(stream, recipe.shape.rows() * count, unset);
      multiply(stream, matrix, input.view(), y.view(), count);
      CHECK((to_host(y) == textbook_product(host, x, count)));
    }
  }
}

TEST_CASE("the diagonal runs through blocks, and is zero where none is stored", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  auto matrix = upload<float>(stream, {{2, 2, {2, 2}}, {0, 2, 3}, {0, 1, 0}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}});
  Buffer<float> result(stream, 4, unset);
  diagonal(stream, matrix.view(), result.view());
  CHECK(to_host(result) == std::vector<float>{1, 4, 0, 0});
}

TEST_CASE("a malformed matrix is refused with its first bad row", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const auto with = [&](std::vector<Index> starts, std::vector<int> columns, int values = 4) {
    return upload<double>(stream, {{3, 5}, std::move(starts), std::move(columns), std::vector<double>(values)});
  };
  CHECK(download(with({0, 2, 2, 4}, {0, 4, 1, 2})).columns == std::vector{0, 4, 1, 2});
  CHECK_THROWS_WITH(with({0, 2, 4}, {0, 4, 1, 2}), says("needs 4 row starts, not 3"));
  CHECK_THROWS_WITH(with({0, 2, 2, 4}, {0, 4, 1, 2}, 5), says("needs 4 values, not 5"));
  CHECK_THROWS_WITH(with({1, 2, 2, 4}, {0, 4, 1, 2}), says("Row 0"));
  CHECK_THROWS_WITH(with({0, 2, 1, 4}, {0, 4, 1, 2}), says("Row 1"));
  CHECK_THROWS_WITH(with({0, 2, 99, 4}, {0, 4, 1, 2}), says("Row 1"));
  CHECK_THROWS_WITH(with({0, 2, 2, 3}, {0, 4, 1, 2}), says("Row 2"));
  CHECK_THROWS_WITH(with({0, 2, 2, 4}, {0, 5, 2, 1}), says("columns in row 0"));
  CHECK_THROWS_WITH(with({0, 2, 2, 4}, {0, 4, 1, 1}), says("columns in row 2"));
  CHECK_THROWS_WITH(with({0, 2, 2, 4}, {0, 4, -1, 2}), says("columns in row 2"));
}
