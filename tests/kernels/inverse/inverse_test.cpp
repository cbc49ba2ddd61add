// The public functions, on the CPU and on a card if there is one.
#include <random>

#include "specimens.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"

namespace fieldfare::testing {
namespace {

using namespace kernels;
using enum InverseMethod;

constexpr float gap_value = 12345;

/// With one thread on the host: more would spin at every small product while other tests have the cores.
std::vector<Device> quiet_devices() {
  std::vector<Device> devices{Device::cpu(1)};
  for (const Device& card : cards()) devices.push_back(Device::gpu(card.ordinal(), 1));
  return devices;
}

std::vector<InverseMethod> methods_on(const Device& device) {
  if (device.is_gpu()) return {fastest, lu, gauss_jordan, hybrid_lu, hybrid_gauss_jordan};
  return {fastest, lu, gauss_jordan};
}

struct Storage {
  Order matrix = Order::column_major, inverse = Order::column_major;
  int gap = 0;
  bool in_place = false;
};

/// A row-major matrix is inverted as its transpose, so the specimen is stored as it is and viewed in either order.
template <class T>
std::pair<Specimen, InverseReport> invert_specimen(const Device& device, InverseMethod method, const Specimen& matrix,
                                                   Storage storage = {}) {
  Stream stream(device);
  const int order = matrix.order, leading = std::max(order + storage.gap, 1);
  const std::vector<T> gaps(Index{order} * leading, gap_value);
  std::vector<T> values = gaps;
  put(matrix, values.data(), 1, leading);
  Buffer<T> input(stream, values), other(stream, gaps);
  Buffer<T>& output = storage.in_place ? input : other;
  const InverseReport report = invert<T>(stream, {input.view(), order, order, storage.matrix, leading},
                                         {output.view(), order, order, storage.inverse, leading}, method);
  values = to_host(output);
  CHECK(std::ranges::count(values, T{gap_value}) == std::ssize(values) - Index{order} * order);
  const bool same = storage.matrix == storage.inverse;
  return {get(order, values.data(), same ? 1 : leading, same ? leading : 1), report};
}

template <class T>
void check_random_inversions(const Device& device) {
  std::mt19937 random(sizeof(T));
  const auto any_order = [&] { return random() % 2 == 0 ? Order::column_major : Order::row_major; };
  for (const InverseMethod method : methods_on(device)) {
    for (const int order : {0, 1, 2, 3, 7, 16, 17, 31, 32, 33, 64, 97, 129, 257}) {
      const Kind kind = all_kinds[random() % all_kinds.size()];
      const Storage storage{any_order(), any_order(), static_cast<int>(random() % 3), random() % 2 == 0};
      CAPTURE(device.is_gpu(), method, order, kind, storage.matrix, storage.inverse, storage.gap, storage.in_place);
      const Specimen matrix = make_specimen(kind, order, number_type<T>);
      const auto [inverse, report] = invert_specimen<T>(device, method, matrix, storage);
      check_inverse(matrix, inverse, report, number_type<T>);
    }
  }
}

/// The last matrix has a zero for its first column.
template <class T>
void check_public_batch(Stream& stream, const auto& batch, const std::vector<Index>& orders, Index gap, Index spacing) {
  std::vector<Specimen> matrices;
  std::vector<Index> offsets{0};
  for (const Index order : orders) {
    matrices.push_back(
        make_specimen(all_kinds[offsets.size() % all_kinds.size()], order, number_type<T>, offsets.size()));
    offsets.push_back(offsets.back() + order * (order + gap) + spacing);
  }
  std::fill_n(matrices.back().values.begin(), orders.back(), 0);
  std::vector<T> values(offsets.back(), gap_value);
  Buffer<T> output(stream, values);
  for (Index i = 0; i < std::ssize(orders); ++i) put(matrices[i], values.data() + offsets[i], 1, orders[i] + gap);
  const Buffer<T> input(stream, values);
  const auto gap_count = std::ranges::count(values, T{gap_value});
  Buffer<InverseReport> reports(stream, std::vector<InverseReport>(orders.size(), {-1, 99}));

  invert_batch<T>(stream, batch, input.view(), output.view(), reports.view());

  values = to_host(output);
  CHECK(std::ranges::count(values, T{gap_value}) == gap_count);
  for (Index i = 0; const InverseReport report : to_host(reports)) {
    CAPTURE(stream.device().is_gpu(), i, orders[i]);
    const Specimen inverse = get(orders[i], values.data() + offsets[i], 1, orders[i] + gap);
    if (i + 1 == std::ssize(orders)) {
      check_singular(inverse, report, 0);
    } else {
      check_inverse(matrices[i], inverse, report, number_type<T>);
    }
    ++i;
  }
}

template <class T>
void check_public_batches(const Device& device) {
  Stream stream(device);
  for (const Index order : {1, 4, 5, 16, 23, 33, 70}) {
    const Index count = 2 + 140 / order;
    check_public_batch<T>(stream, UniformBatch{count, order, order + 1, order * (order + 1) + 3},
                          std::vector(count, order), 1, 3);
  }
  check_public_batch<T>(stream, UniformBatch{3, 8}, {8, 8, 8}, 0, 0);
  const std::vector<Index> orders{3, 0, 40, 17, 260, 1, 128, 64, 5, 32, 131, 9, 4, 65};
  check_public_batch<T>(stream, MixedBatch(stream, orders), orders, 0, 0);
}

}  // namespace

TEMPLATE_TEST_CASE("every method inverts matrices of any kind, layout and order", "[card]", float, double,
                   std::complex<float>, Complex) {
  for (const Device& device : quiet_devices()) check_random_inversions<TestType>(device);
}

TEMPLATE_TEST_CASE("batches of one order or of many are inverted", "[card]", float, double, std::complex<float>,
                   Complex) {
  for (const Device& device : available_devices()) check_public_batches<TestType>(device);
}

TEST_CASE("the second difference has its Green's function for an inverse", "[card]") {
  constexpr int order = 199;
  Specimen matrix{order, std::vector<Complex>(Index{order} * order)};
  for (int i = 0; i < order; ++i) {
    matrix(i, i) = 2;
    if (i > 0) matrix(i, i - 1) = matrix(i - 1, i) = -1;
  }
  for (const Device& device : quiet_devices()) {
    for (const InverseMethod method : methods_on(device)) {
      const auto [inverse, report] = invert_specimen<double>(device, method, matrix);
      double error = 0;
      for (int j = 0; j < order; ++j) {
        for (int i = 0; i < order; ++i) {
          error += std::abs(inverse(i, j) / ((std::min(i, j) + 1.0) * (order - std::max(i, j)) / (order + 1)) - 1.0);
        }
      }
      const double condition = (order + 1) * (order + 1) / 2.0;
      CHECK_THAT(report.condition, WithinRel(condition, 1e-6));  // It is a float.
      CHECK(error / (order * order) < condition * number_type<double>.epsilon);
    }
  }
}

TEST_CASE("both residuals stay small when wide panels are ill-conditioned", "[card]") {
  for (const Device& device : available_devices()) {
    const int order = device.is_gpu() ? 1201 : 650;
    const Specimen matrix = make_specimen(Kind::nearly_rank_one, order, number_type<double>);
    const auto [inverse, report] = invert_specimen<double>(device, gauss_jordan, matrix);
    check_inverse(matrix, inverse, report, number_type<double>);
    CHECK(invert_specimen<double>(device, gauss_jordan, matrix).first.values == inverse.values);
  }
}

TEST_CASE("a singular matrix is reported with its pivot", "[card]") {
  const double entry = GENERATE(0.0, std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity());
  const auto [order, column] = GENERATE(table<int, int>({{1, 0}, {6, 5}, {50, 0}, {150, 97}}));
  Specimen matrix = make_specimen(Kind::random, order, number_type<double>);
  for (int row = 0; row < order; ++row) matrix(row, column) = entry;
  for (const Device& device : quiet_devices()) {
    for (const InverseMethod method : methods_on(device)) {
      CAPTURE(device.is_gpu(), method, order, entry);
      const auto [inverse, report] = invert_specimen<double>(device, method, matrix);
      check_singular(inverse, report, column);
    }
  }
}

TEST_CASE("a matrix that only rounding keeps from being singular has a huge condition number", "[card]") {
  Specimen matrix = make_specimen(Kind::random, 90, number_type<double>);
  for (int row = 0; row < matrix.order; ++row) matrix(row, 70) = matrix(row, 3) / 3.0 + matrix(row, 40);
  for (const Device& device : quiet_devices()) {
    for (const InverseMethod method : methods_on(device)) {
      CHECK(invert_specimen<double>(device, method, matrix).second.condition * number_type<double>.epsilon > 1);
    }
  }
}

TEST_CASE("wrong sizes are refused") {
  Stream stream(Device::cpu());
  std::vector<double> a(18), b(18);
  std::vector<InverseReport> reports(2);
  const auto refuses_matrices = [&](MatrixView<double> matrix, MatrixView<double> inverse, InverseMethod method) {
    CHECK_THROWS_AS(invert(stream, matrix, inverse, method), std::invalid_argument);
  };
  refuses_matrices({a, 2, 3}, {b, 3, 2}, fastest);
  refuses_matrices({a, 3, 3}, {b, 2, 2}, fastest);
  refuses_matrices({a, 3, 3}, {b, 3, 3}, hybrid_lu);
  const auto refuses_batch = [&](const auto& batch, Span<double> inverses) {
    CHECK_THROWS_AS(invert_batch<double>(stream, batch, a, inverses, reports), std::invalid_argument);
  };
  for (const UniformBatch batch : {UniformBatch{2, 4},
                                   {1, 3},
                                   {-2, 3},
                                   {2, -3},
                                   {2, 3, 2},
                                   {2, 3, 3, 8},
                                   {2, 3, 3, 10},
                                   {2, 3, 3, std::numeric_limits<Index>::max()}}) {
    refuses_batch(batch, b);
  }
  refuses_batch(UniformBatch{2, 2}, {a.data() + 1, 17});
  refuses_batch(MixedBatch(stream, {3, 4}), b);
  CHECK_THROWS_AS(MixedBatch(stream, {3, -1}), std::invalid_argument);
}

TEST_CASE("empty batches are no work", "[card]") {
  for (const Device& device : quiet_devices()) {
    Stream stream(device);
    invert_batch<double>(stream, UniformBatch{0, 200}, {}, {}, {});
    invert_batch<double>(stream, MixedBatch(stream, {}), {}, {}, {});
    Buffer<InverseReport> reports(stream, 2);
    invert_batch<double>(stream, UniformBatch{2, 0}, {}, {}, reports.view());
    CHECK_FALSE(to_host(reports)[1].singular());
  }
}

}  // namespace fieldfare::testing
