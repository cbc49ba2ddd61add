#include <map>
#include <random>

#include "fieldfare/solvers/multigrid/gpu_product.hpp"
#include "fieldfare/solvers/multigrid/transpose.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

namespace fieldfare::solvers::multigrid {
namespace {

using Numbers = std::map<std::pair<Index, Index>, double>;

/// Of small whole numbers, so that every sum is exact. A seventh of the rows are empty.
Matrix random_matrix(Stream& stream, CsrShape shape, double density, unsigned seed) {
  std::mt19937 random(seed);
  kernels::HostCsr<double> matrix{shape};
  for (Index row = 0; row < shape.block_rows; ++row) {
    std::bernoulli_distribution is_stored(row % 7 == 3 ? 0 : density);
    for (int column = 0; column < shape.block_columns; ++column) {
      if (is_stored(random)) matrix.columns.push_back(column);
    }
    matrix.starts.push_back(std::ssize(matrix.columns));
  }
  matrix.values.resize(matrix.columns.size() * shape.block.size());
  for (double& value : matrix.values) value = static_cast<double>(random() % 19) - 9;
  return kernels::upload(stream, matrix);
}

Numbers numbers_of(Stream& stream, MatrixView view) {
  kernels::validate(stream, view);
  const auto on_host = [&]<class T>(Span<const T> from) {
    std::vector<T> values(from.size());
    stream.copy(values.data(), from.data(), from.size() * Index{sizeof(T)});
    stream.wait();
    return values;
  };
  const auto starts = on_host(view.starts);
  const auto columns = on_host(view.columns);
  const auto values = on_host(view.values);
  const BlockShape block = view.shape.block;
  Numbers numbers;
  for (Index row = 0; row < view.shape.block_rows; ++row) {
    for (Index at = starts[row] * block.size(); at < starts[row + 1] * block.size(); ++at) {
      numbers[{row * block.rows + at / block.columns % block.rows,
               Index{columns[at / block.size()]} * block.columns + at % block.columns}] = values[at];
    }
  }
  return numbers;
}

Numbers product_by_definition(const Numbers& a, const Numbers& b) {
  Numbers c;
  for (const auto& [place, factor] : a) {
    for (auto term = b.lower_bound({place.second, 0}); term != b.end() && term->first.first == place.second; ++term) {
      c[{place.first, term->first.second}] += factor * term->second;
    }
  }
  return c;
}

struct Factors {
  CsrShape a, b;
  double density_a, density_b;
};

// The second and third have rows far longer than a GPU's set of columns, for the fewest lanes and for the most.
const std::vector<Factors> factor_cases{
    {{70, 90}, {90, 40}, 0.1, 0.1},
    {{9, 6}, {6, 500}, 0.5, 0.3},
    {{6, 90}, {90, 900}, 0.7, 0.03},
    {{300, 200}, {200, 50}, 0.05, 0.05},
    {{5, 4}, {4, 3}, 0, 0.5},
    {{20, 20, {3, 3}}, {20, 9, {3, 3}}, 0.3, 0.3},
    {{20, 20, {3, 3}}, {20, 9, {3, 6}}, 0.3, 0.3},
    {{9, 20, {6, 3}}, {20, 9, {3, 6}}, 0.3, 0.3},
    {{9, 12, {6, 6}}, {12, 7, {6, 6}}, 0.3, 0.3},
};

void check_product(const Device& device, auto multiply) {
  Stream stream(device);
  for (const auto& [shape_a, shape_b, density_a, density_b] : factor_cases) {
    CAPTURE(shape_a.rows(), shape_a.columns(), shape_b.columns());
    const Matrix a = random_matrix(stream, shape_a, density_a, 1), b = random_matrix(stream, shape_b, density_b, 2);
    const Numbers expected = product_by_definition(numbers_of(stream, a), numbers_of(stream, b));
    const Index entries = std::ssize(expected) / (Index{shape_a.block.rows} * shape_b.block.columns);

    const std::optional<Matrix> c = multiply(stream, a, b, entries);

    REQUIRE(c.has_value());
    CHECK((numbers_of(stream, *c) == expected));
    CHECK_FALSE(multiply(stream, a, b, entries - 1).has_value());
  }
}

TEST_CASE("a product of sparse matrices is that of the definition, unless it is too large", "[card]") {
  check_product(GENERATE(from_range(testing::available_devices())), product);
}

TEST_CASE("the GPU's schedule gives the same product on the host test device") {
  check_product(Device::cpu(), [](Stream& stream, MatrixView a, MatrixView b, Index most_entries) {
    return product_on_gpu(stream, testing::FiberLauncher{{.shared_bytes = 48 << 10}}, a, b, most_entries);
  });
}

TEST_CASE("a transposition exchanges rows and columns, within blocks too", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const CsrShape shape = GENERATE(CsrShape{900, 30}, CsrShape{40, 300}, CsrShape{30, 8, {3, 6}});
  const Matrix matrix = random_matrix(stream, shape, 0.2, 3);
  Numbers expected;
  for (const auto& [place, value] : numbers_of(stream, matrix)) expected[{place.second, place.first}] = value;

  const Transposition transposition(stream, matrix);
  const Buffer<double> values = transposition.values<double>(stream, matrix);

  CHECK((numbers_of(stream, transposition.view(values)) == expected));
}

}  // namespace
}  // namespace fieldfare::solvers::multigrid
