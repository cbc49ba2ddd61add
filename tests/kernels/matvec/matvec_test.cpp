// Every product against the textbook sum in long double. Whatever must not be read holds NaN.
#include "fieldfare/kernels/matvec/matvec.hpp"

#include <random>

#include "fieldfare/kernels/matvec/gpu_products.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

namespace fieldfare::kernels {
namespace {

using products::GpuProducts;
using Exact = std::complex<long double>;
using Entry = std::function<Exact(Index row, Index column)>;

/// A real device, or the GPU's kernels on the host test device.
struct Place {
  Device device;
  bool on_fibers = false;
};

std::vector<Place> places() {
  std::vector<Place> all{{Device::cpu(), true}};
  for (const Device& device : testing::available_devices()) all.push_back({device});
  return all;
}

/// One seeded case: its random choices, its memory and its check.
template <class T>
class Trial {
 public:
  Trial(const Place& place, int seed) : place_(place), stream_(place.device), random_(seed) {}

  int below(int end) { return static_cast<int>(random_() % end); }
  /// Sizes around the edges of warps and tiles. The host test device is too slow for the last two.
  Index size() {
    constexpr Index sizes[] = {1, 2, 3, 4, 7, 8, 9, 16, 31, 32, 33, 64, 67, 128, 130, 256, 257, 516, 1031, 4100, 9001};
    return sizes[below(std::ssize(sizes) - (place_.on_fibers ? 2 : 0))];
  }
  /// A second size that keeps the product of the two small.
  Index size_beside(Index other) { return std::min(size(), (place_.on_fibers ? 30'000 : 300'000) / other + 1); }

  T number() {
    std::uniform_real_distribution<RealOf<T>> uniform(-1, 1);
    if constexpr (is_complex<T>) return {uniform(random_), uniform(random_)};
    return uniform(random_);
  }
  std::vector<T> numbers(Index count) {
    std::vector<T> values(count);
    std::ranges::generate(values, [&] { return number(); });
    return values;
  }
  Product<T> product() { return {static_cast<Operation>(below(3)), number(), below(2) == 0 ? T{} : number()}; }
  std::vector<T> first_result(Index count, T beta) {
    return beta == T{} ? std::vector<T>(count, poison) : numbers(count);
  }

  /// `count` matrices on the host, in either order, often with gaps. Only entries that are `stored` are numbers.
  StridedMatrices<T> matrices(Index rows, Index columns, Index count = 1,
                              const std::function<bool(Index, Index)>& stored = {}) {
    const Order order = below(2) == 0 ? Order::column_major : Order::row_major;
    const auto gap = [&] { return std::array{0, 0, 0, 4, 1}[below(5)]; };
    const auto [length, lines] = order == Order::column_major ? std::pair(rows, columns) : std::pair(columns, rows);
    const Index leading = length + gap(), stride = leading * lines + gap();
    offset_ = gap();
    host_.assign(offset_ + count * stride, poison);
    for (Index member = 0; member < count; ++member) {
      const MatrixView<T> view({host_.data() + offset_ + member * stride, stride}, rows, columns, order, leading);
      for (Index i = 0; i < rows * columns; ++i) {
        if (!stored || stored(i % rows, i / rows)) view(i % rows, i / rows) = number();
      }
    }
    return {{{host_.data() + offset_, count * stride}, rows, columns, order, leading}, count, stride};
  }

  Span<T> upload(const std::vector<T>& values) { return buffers_.emplace_back(stream_, values).view(); }
  MatrixView<const T> upload(const MatrixView<const T>& a) {
    return {{upload(host_).data() + offset_, a.values().size()}, a.rows(), a.columns(), a.order(), a.leading()};
  }
  Stream& stream() { return stream_; }
  /// Some with few multiprocessors and some with many, so that small matrices reach every way of tiling.
  std::optional<GpuProducts<T, testing::FiberLauncher>> on_fibers() {
    if (!place_.on_fibers) return std::nullopt;
    return GpuProducts<T, testing::FiberLauncher>(stream_, {{std::array{1, 3, 40}[below(3)], 48 << 10}});
  }

  /// A sum of n terms is within n eps of the sum of their magnitudes, in any order. Complex products add a few eps.
  void check(const Entry& entry, const Product<T>& product, std::span<const T> x, std::span<const T> before,
             const T* result) {
    std::vector<T> y(before.size());
    stream_.copy(y.data(), result, std::ssize(y) * Index{sizeof(T)});
    stream_.wait();
    Index wrong = 0;
    for (Index i = 0; i < std::ssize(y); ++i) {
      Exact sum = product.beta == T{} ? 0 : Exact(product.beta) * Exact(before[i]);
      long double magnitude = std::abs(sum);
      for (Index j = 0; j < std::ssize(x); ++j) {
        const Exact a = product.operation == Operation::plain ? entry(i, j) : entry(j, i);
        if (a == Exact{}) continue;
        const Exact term = Exact(product.alpha) * (product.operation == Operation::adjoint ? conj(a) : a) * Exact(x[j]);
        sum += term;
        magnitude += std::abs(term.real()) + std::abs(term.imag());
      }
      const long double bound = (x.size() + 8) * std::numeric_limits<RealOf<T>>::epsilon() * magnitude;
      wrong += std::abs(Exact(y[i]) - sum) <= bound ? 0 : 1;
    }
    CHECK(wrong == 0);
  }

 private:
  static constexpr T poison = std::numeric_limits<RealOf<T>>::quiet_NaN();

  Place place_;
  Stream stream_;
  std::mt19937 random_;
  std::vector<T> host_;
  Index offset_ = 0;
  std::vector<Buffer<T>> buffers_;
};

template <class T>
void for_each_trial(int count, const std::function<void(Trial<T>&)>& run) {
  for (const Place& place : places()) {
    for (int seed = 0; seed < count; ++seed) {
      CAPTURE(place.device.is_gpu(), place.on_fibers, seed);
      Trial<T> trial(place, seed * 16 + int{sizeof(T)} + is_complex<T>);
      run(trial);
    }
  }
}

template <class T>
std::pair<Index, Index> inputs_and_results(Index rows, Index columns, const Product<T>& product) {
  return product.operation == Operation::plain ? std::pair(columns, rows) : std::pair(rows, columns);
}

#define FF_SCALARS float, double, std::complex<float>, std::complex<double>

TEMPLATE_TEST_CASE("dense products, alone and in batches, match the textbook", "[card]", FF_SCALARS) {
  using T = TestType;
  for_each_trial<T>(60, [](Trial<T>& trial) {
    const Index rows = trial.size(), columns = trial.size_beside(rows);
    const Index count = trial.below(2) == 0 ? 1 : trial.size_beside(rows * columns);
    const StridedMatrices<T> a = trial.matrices(rows, columns, count);
    const Product<T> product = trial.product();
    const auto [inputs, results] = inputs_and_results(rows, columns, product);
    const std::vector<T> x = trial.numbers(count * inputs), before = trial.first_result(count * results, product.beta);
    const Span<T> y = trial.upload(before);
    if (const auto products = trial.on_fibers()) {
      products->dense(a, x.data(), y.data(), product);
    } else {
      matvec_batched(trial.stream(), {trial.upload(a.first), count, a.stride}, trial.upload(x), y, product);
    }
    for (const Index m : {Index{0}, count / 2, count - 1}) {
      trial.check([&](Index i, Index j) { return Exact((&a.first(i, j))[m * a.stride]); }, product,
                  std::span(x).subspan(m * inputs, inputs), std::span(before).subspan(m * results, results),
                  y.data() + m * results);
    }
  });
}

TEMPLATE_TEST_CASE("a pair of products matches the textbook", "[card]", FF_SCALARS) {
  using T = TestType;
  for_each_trial<T>(25, [](Trial<T>& trial) {
    const Index rows = trial.size(), columns = trial.size_beside(rows);
    const MatrixView<const T> a = trial.matrices(rows, columns).first;
    const Operation operation = trial.below(2) == 0 ? Operation::transpose : Operation::adjoint;
    const std::vector<T> x = trial.numbers(columns), y = trial.numbers(rows);
    const Span<T> ax = trial.upload(trial.first_result(rows, 0)), aty = trial.upload(trial.first_result(columns, 0));
    if (const auto products = trial.on_fibers()) {
      products->pair(a, x.data(), ax.data(), y.data(), aty.data(), operation);
    } else {
      matvec_pair(trial.stream(), trial.upload(a), trial.upload(x), ax, trial.upload(y), aty, operation);
    }
    trial.check(a, {}, x, y, ax.data());
    trial.check(a, {operation}, y, x, aty.data());
  });
}

TEMPLATE_TEST_CASE("a symmetric product reads one triangle", "[card]", FF_SCALARS) {
  using T = TestType;
  for_each_trial<T>(16, [](Trial<T>& trial) {
    const Index order = std::min<Index>(trial.size(), trial.stream().device().is_gpu() ? 1100 : 300);
    const bool lower = trial.below(2) == 0, hermitian = trial.below(2) == 0;
    const auto stored = [&](Index i, Index j) { return lower ? i >= j : i <= j; };
    const SymmetricMatrix<T> a{trial.matrices(order, order, 1, stored).first, lower ? Triangle::lower : Triangle::upper,
                               hermitian};
    const auto [operation, alpha, beta] = trial.product();
    const std::vector<T> x = trial.numbers(order), before = trial.first_result(order, beta);
    const Span<T> y = trial.upload(before);
    if (const auto products = trial.on_fibers()) {
      products->symmetric(a, x.data(), y.data(), alpha, beta);
    } else {
      matvec_symmetric(trial.stream(), {trial.upload(a.values), a.triangle, hermitian}, trial.upload(x), y, alpha,
                       beta);
    }
    const auto entry = [&](Index i, Index j) -> Exact {
      const Exact value = stored(i, j) ? a.values(i, j) : a.values(j, i);
      if (!hermitian) return value;
      return i == j ? value.real() : (stored(i, j) ? value : conj(value));
    };
    trial.check(entry, {.alpha = alpha, .beta = beta}, x, before, y.data());
  });
}

TEMPLATE_TEST_CASE("banded products match the textbook", "[card]", FF_SCALARS) {
  using T = TestType;
  for_each_trial<T>(30, [](Trial<T>& trial) {
    const Index rows = std::min<Index>(trial.size(), 600), width = trial.size_beside(rows), above = trial.below(width);
    const Index columns = trial.below(2) == 0 ? rows : std::min(trial.size_beside(width), Index{600});
    const auto inside = [&](Index d, Index j) { return j + d - above >= 0 && j + d - above < rows; };
    const BandedMatrix<T> a{trial.matrices(width, columns, 1, inside).first, rows, above};
    const Product<T> product = trial.product();
    const auto [inputs, results] = inputs_and_results(rows, columns, product);
    const std::vector<T> x = trial.numbers(inputs), before = trial.first_result(results, product.beta);
    const Span<T> y = trial.upload(before);
    if (const auto products = trial.on_fibers()) {
      products->banded_by_columns(a, x.data(), y.data(), product);
    } else {
      matvec_banded(trial.stream(), {trial.upload(a.band), rows, above}, trial.upload(x), y, product);
    }
    const auto entry = [&](Index i, Index j) {
      return above + i - j >= 0 && above + i - j < width ? Exact(a.band(above + i - j, j)) : Exact{};
    };
    trial.check(entry, product, x, before, y.data());
  });
}

TEST_CASE("long sums are split among blocks or panels, and joined", "[card]") {
  for_each_trial<double>(4, [](Trial<double>& trial) {
    constexpr Index few = 3, many = 70'001;
    const MatrixView<const double> a = trial.matrices(few, many).first, uploaded = trial.upload(a);
    const std::vector<double> x = trial.numbers(many), y = trial.numbers(few);
    const Span<double> alone = trial.upload(y), ax = trial.upload(y), aty = trial.upload(x);
    const Product<double> product{.alpha = 2, .beta = -3};
    if (const auto products = trial.on_fibers()) {
      products->dense({a}, x.data(), alone.data(), product);
      products->pair(a, x.data(), ax.data(), y.data(), aty.data(), Operation::transpose);
    } else {
      matvec(trial.stream(), uploaded, trial.upload(x), alone, product);
      matvec_pair(trial.stream(), uploaded, trial.upload(x), ax, trial.upload(y), aty);
    }
    trial.check(a, product, x, y, alone.data());
    trial.check(a, {}, x, y, ax.data());
    trial.check(a, {Operation::transpose}, y, x, aty.data());
  });
}

TEST_CASE("a product with no terms only scales its result", "[card]") {
  Stream stream(GENERATE(from_range(testing::available_devices())));
  const double nan = std::nan("");
  Buffer<double> y(stream, {1.0, 2.0}), nans(stream, {nan, nan}), x(stream, std::vector{nan});
  matvec(stream, {{}, 2, 0}, {}, y.view(), {.beta = 3});
  matvec(stream, {nans.view(), 2, 1}, x.view(), y.view(), {.alpha = 0, .beta = 2});
  CHECK(to_host(y) == std::vector{6.0, 12.0});
  matvec_pair(stream, {{}, 0, 2}, y.view(), Span<double>(), {}, nans.view());
  CHECK(to_host(nans) == std::vector{0.0, 0.0});
}

TEST_CASE("products refuse arguments that do not fit together") {
  using Catch::Contains;
  Stream stream(Device::cpu());
  std::vector<double> values(6), two(2), three(3);
  const MatrixView<double> a(values, 2, 3);
  const Span<double> y(two);
  CHECK_THROWS_WITH(matvec(stream, a, two, Span<double>(three)), Contains("takes 3 numbers and gives 2"));
  CHECK_THROWS_WITH(matvec(stream, a, three, Span(three.data(), 2)), Contains("overlaps"));
  CHECK_THROWS_WITH(matvec(stream, a, three, Span(values.data() + 4, 2)), Contains("overlaps"));
  CHECK_THROWS_WITH(matvec_symmetric(stream, {a}, three, y), Contains("square"));
  CHECK_THROWS_WITH(matvec_banded(stream, {a, 2, 2}, three, y), Contains("cannot have 2 above"));
  CHECK_THROWS_WITH(matvec_batched(stream, {{values, 1, 3}, 2, 4}, values, y), Contains("do not fit"));
  CHECK_THROWS_WITH(MatrixView<double>(values, 2, 3, Order::column_major, 3), Contains("does not fit its 6 values"));
}

}  // namespace
}  // namespace fieldfare::kernels
