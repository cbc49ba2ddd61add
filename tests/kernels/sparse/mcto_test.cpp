#include "fieldfare/kernels/sparse/mcto.hpp"

#include "fieldfare/kernels/sparse/build.hpp"
#include "fieldfare/kernels/sparse/cpu_product.hpp"
#include "fieldfare/kernels/sparse/csr_kernels.hpp"
#include "fieldfare/kernels/sparse/gpu_product.hpp"
#include "kernels/sparse/matrices.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"
#include "support/messages.hpp"

using namespace fieldfare;
using namespace fieldfare::kernels;
using namespace fieldfare::testing;

namespace {

template <class T>
std::vector<T> product_of(Stream& stream, const Mcto<T>& matrix, const std::vector<T>& x, int count = 1) {
  const Buffer<T> input(stream, x);
  Buffer<T> y(stream, std::vector<T>(matrix.rows() * count, NAN));
  matrix.multiply(stream, input.view(), y.view(), count);
  return to_host(y);
}

/// Checks y = A x - y by a schedule, on the host, for every awkward matrix.
template <class T, class Schedule>
void check_schedule(sparse::Processor processor, std::initializer_list<int> counts, const Schedule& schedule) {
  using Number = InKernel<T>;
  Stream stream(Device::cpu());
  for (const Recipe& recipe : awkward_recipes()) {
    if (recipe.shape.block_rows == 0) continue;
    const HostCsr<T> host = matrix_of<T>(recipe);
    const CsrMatrix<T> matrix = upload(stream, host);
    const auto sliced = sparse::build_slices<Number>(stream, processor, sparse::in_kernel(matrix.view()));
    for (const int count : counts) {
      CAPTURE(recipe.name, count);
      const std::vector<T> x = small_numbers<T>(recipe.shape.columns() * count, 3);
      std::vector<T> y = small_numbers<T>(recipe.shape.rows() * count, 4);
      std::vector<T> expected = textbook_product(host, x, count);
      std::ranges::transform(expected, y, expected.begin(), std::minus{});
      Number* result = sparse::in_kernel(y.data());
      schedule(stream, sliced,
               sparse::Operands<Number>{sparse::in_kernel(x.data()), result, count, Number{1}, Number{-1}, {}, result});
      CHECK((y == expected));
    }
  }
}

const Recipe square{"square", {600, 600}, [](Index row) { return row % 70; }};

}  // namespace

TEMPLATE_TEST_CASE("MCTO gives the exact product of any matrix", "[card]", float, double, Complex) {
  Stream stream(GENERATE(from_range(available_devices())));
  for (const Recipe& recipe : awkward_recipes()) {
    const auto host = matrix_of<TestType>(recipe);
    const auto csr = upload(stream, host);
    const Mcto<TestType> matrix(stream, csr);
    const Mcto<TestType> from_scalars(stream, upload(stream, as_scalars(host)));
    for (const int count : {1, 2, 3, 4, 9}) {
      CAPTURE(recipe.name, count);
      const auto x = small_numbers<TestType>(matrix.columns() * count, 3);
      const auto expected = textbook_product(host, x, count);
      CHECK((product_of(stream, matrix, x, count) == expected));
      CHECK((product_of(stream, from_scalars, x, count) == expected));
    }
  }
}

TEMPLATE_TEST_CASE("the GPU's sparse product is right on the host test device", "", float, double, Complex) {
  const FiberLauncher fibers{{.multiprocessors = 4, .shared_bytes = 48 << 10}};
  check_schedule<TestType>(sparse::Processor::gpu, {1, 4, 5},
                           [&](Stream& stream, const auto& matrix, const auto& operands) {
                             sparse::multiply_on_gpu(stream, fibers, matrix, operands);
                           });
}

TEMPLATE_TEST_CASE("the sparse product is right without AVX2", "", float, double, Complex) {
  check_schedule<TestType>(sparse::Processor::cpu, {1, 3, 5},
                           [](Stream& stream, const auto& matrix, const auto& operands) {
                             sparse::multiply_on_cpu(stream, InstructionSet::baseline, matrix, operands);
                           });
}

TEMPLATE_TEST_CASE("a product ends with up to two more terms", "[card]", float, Complex) {
  using T = TestType;
  Stream stream(GENERATE(from_range(available_devices())));
  const int count = GENERATE(1, 3);
  const auto host = matrix_of<T>(square);
  const Mcto<T> matrix(stream, upload(stream, host));
  const auto x = small_numbers<T>(matrix.rows() * count, 3), before = small_numbers<T>(matrix.rows() * count, 4);
  const Buffer<T> input(stream, x);
  const T alpha = form_for<T>(3.0F, 3.0, std::complex<float>(3, -2), Complex(3, -2));
  for (const auto& [beta, gamma] : {std::pair<T, T>{2, 0}, {0, 5}, {alpha * alpha, -alpha}}) {
    Buffer<T> y(stream, before);
    matrix.multiply(stream, input.view(), y.view(), count, {alpha, beta, y.view(), gamma, input.view()});
    auto expected = textbook_product(host, x, count);
    for (std::size_t i = 0; i < x.size(); ++i) expected[i] = alpha * expected[i] + beta * before[i] + gamma * x[i];
    CHECK((to_host(y) == expected));
  }
}

TEST_CASE("doubles beyond the range of single precision are scaled before they are rounded", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const Recipe recipe{"", {50, 60, GENERATE(BlockShape{}, BlockShape{3, 6})}, [](Index row) { return row % 9; }};
  auto host = matrix_of<double>(recipe);
  for (double& value : host.values) value *= 0x1p-200;
  const Mcto<float> matrix(stream, upload(stream, host), 0x1p200);
  const auto x = small_numbers<float>(matrix.columns(), 3);
  CHECK(product_of(stream, matrix, x) == textbook_product(matrix_of<float>(recipe), x, 1));
}

TEST_CASE("a NaN in x reaches only the rows that have its column", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const auto host = matrix_of<double>({"", {300, 40}, [](Index row) { return row % 11; }});
  const Mcto<double> matrix(stream, upload(stream, host));
  for (int column = 0; column < 40; ++column) {
    std::vector<double> x(40, 1.0);
    x[column] = NAN;
    const auto is_nan = [](double value) { return std::isnan(value); };
    CHECK(std::ranges::equal(product_of(stream, matrix, x), textbook_product(host, x, 1), {}, is_nan, is_nan));
  }
}

TEST_CASE("a sparse product has the same bits with any number of threads") {
  auto host = matrix_of<double>(square);
  for (double& value : host.values) value = std::exp(value);
  const auto with = [&](int threads) {
    Stream stream(Device::cpu(threads));
    return product_of(stream, Mcto<double>(stream, upload(stream, host)), small_numbers<double>(600, 3));
  };
  CHECK(with(1) == with(3));
}

TEST_CASE("an entry costs two bytes beside its value, or a block does", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const auto bytes_an_entry = [&](const HostCsr<double>& host) {
    return static_cast<double>(Mcto<double>(stream, upload(stream, host)).bytes()) / host.values.size();
  };
  const auto full = [](Index) { return 32; };
  // The tables of rows and slices add under 0.3 bytes to each of the 32 entries of a row.
  CHECK(bytes_an_entry(matrix_of<double>({"", {256, 60'000}, full})) < 10.3);
  CHECK(bytes_an_entry(as_scalars(matrix_of<double>({"", {256, 900, {3, 3}}, full}))) < 8.3);
  CHECK(bytes_an_entry(matrix_of<double>({"", {256, 1 << 30}, full})) < 12.3);
}

TEST_CASE("a matrix that is handed over never lies whole beside its MCTO form") {
  Stream stream(Device::cpu());
  auto csr = upload(stream, matrix_of<double>(square));
  const Index csr_bytes = stream.allocated_bytes(), entries = csr.entries();
  const Mcto<double> matrix(stream, std::move(csr));
  CHECK(stream.allocated_bytes() == matrix.bytes());
  CHECK(stream.peak_bytes() < csr_bytes + matrix.bytes() - 3 * entries);  // A column has 4 bytes; scratch is under 1.
}

TEST_CASE("scalars that only nearly form blocks are not taken for them") {
  Stream stream(Device::cpu());
  const auto blocks = as_scalars(matrix_of<double>({"", {2, 9, {3, 3}}, [](Index) { return 2; }}));
  const auto x = small_numbers<double>(blocks.shape.columns(), 3);
  int tried = 0;
  for (std::size_t entry = 0; entry < blocks.columns.size(); ++entry) {
    for (const int shift : {-1, 1}) {
      auto host = blocks;
      host.columns[entry] += shift;
      const auto row = std::span(host.columns).subspan(entry / 6 * 6, 6);
      if (std::ranges::adjacent_find(row) != row.end() || row[0] < 0 || row[5] >= std::ssize(x)) continue;
      CHECK(product_of(stream, Mcto<double>(stream, upload(stream, host)), x) == textbook_product(host, x, 1));
      ++tried;
    }
  }
  CHECK(tried > 0);
}

TEST_CASE("a sparse product refuses vectors that do not fit or that overlap") {
  Stream stream(Device::cpu());
  const Mcto<double> matrix(stream, upload(stream, matrix_of<double>(square)));
  std::vector<double> x(600), y(601);
  const Span<double> result(y.data(), 600);
  CHECK_THROWS_WITH(matrix.multiply(stream, x, y), says("600 out, not 600 and 601"));
  CHECK_THROWS_WITH(matrix.multiply(stream, x, result, 0), says("one vector or more"));
  CHECK_THROWS_WITH(matrix.multiply(stream, x, x), says("overlaps"));
  CHECK_THROWS_WITH(matrix.multiply(stream, x, result, 1, {.beta = 1}), says("A term of 0 numbers"));
  CHECK_THROWS_WITH(matrix.multiply(stream, x, result, 1, {.beta = 1, .u = {y.data() + 1, 600}}), says("overlaps"));
}
