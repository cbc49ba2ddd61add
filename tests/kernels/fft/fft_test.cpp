#include "fieldfare/kernels/fft/fft.hpp"

#include <numbers>

#include "fieldfare/kernels/fft/transform.hpp"
#include "kernels/fft/schedules.hpp"

namespace fieldfare::kernels {
namespace {

using namespace testing;
using fft::Values;
using Exact = std::complex<long double>;

/// Rounding grows with the root of the number of stages, and a convolution has three transforms' worth of them.
constexpr double most_ulps = 6;

Exact exact_root(Index part, Index whole) {
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (part % whole) / whole);
}

/// The defining sum, along one axis.
std::vector<Exact> sum_directly(const std::vector<Exact>& values, Index length, Index stride) {
  std::vector<Exact> roots(length), sums(values.size());
  for (Index k = 0; k < length; ++k) roots[k] = exact_root(k, length);
  for (Index i = 0; i < std::ssize(values); ++i) {
    const Index k = i / stride % length;
    for (Index j = 0; j < length; ++j) sums[i] += values[i + (j - k) * stride] * roots[j * k % length];
  }
  return sums;
}

template <class Real>
std::vector<long double> direct_spectrum(const std::vector<Real>& values, Values kind, Extents extents, AxisSet axes) {
  const bool real = kind == Values::real;
  std::vector<Exact> work(values.size() / (real ? 1 : 2));
  for (std::size_t i = 0; i < work.size(); ++i)
    work[i] = real ? Exact(values[i]) : Exact(values[2 * i], values[2 * i + 1]);
  for (Index axis = 0, stride = 1; axis < 3; stride *= extents[axis++]) {
    if (axes[axis]) work = sum_directly(work, extents[axis], stride);
  }
  std::vector<long double> spectrum;
  for (Index i = 0; i < std::ssize(work); ++i) {
    if (!real || 2 * (i % extents[0]) <= extents[0]) spectrum.insert(spectrum.end(), {work[i].real(), work[i].imag()});
  }
  return spectrum;
}

template <class Real>
void check_transform(Values kind, Extents extents, AxisSet axes = all_axes) {
  CAPTURE(kind == Values::real, sizeof(Real), extents, axes);
  const auto values = random_values<Real>(extents[0] * extents[1] * extents[2] * (kind == Values::real ? 1 : 2));
  const auto expected = direct_spectrum(values, kind, extents, axes);
  on_every_schedule<Real>([&]<class Launcher>(Stream& stream, const fft::Schedule<Launcher>& schedule) {
    const fft::Transform<Real, Launcher> transform(stream, schedule, kind, extents, axes);
    const Buffer<Real> input(stream, values);
    Buffer<Real> spectrum = poisoned<Real>(stream, std::ssize(expected)), output = poisoned<Real>(stream, input.size());
    transform.forward(stream, input.data(), spectrum.data());
    CHECK(error_in_ulps(to_host(spectrum), expected) < most_ulps);
    CHECK(error_in_ulps(to_host(input), values) == 0);
    const std::vector<Real> kept = to_host(spectrum);
    transform.inverse(stream, spectrum.data(), output.data());
    CHECK(error_in_ulps(to_host(output), values) < 2 * most_ulps);
    if (kind == Values::complex) CHECK(error_in_ulps(to_host(spectrum), kept) == 0);
  });
}

void check_every_kind(Extents extents, AxisSet axes = all_axes) {
  for (const Values kind : {Values::complex, Values::real}) {
    if (kind == Values::real && !axes[0]) continue;
    check_transform<double>(kind, extents, axes);
    check_transform<float>(kind, extents, axes);
  }
}

template <class Real>
Span<std::complex<Real>> as_complex(Buffer<Real>& buffer) {
  return {reinterpret_cast<std::complex<Real>*>(buffer.data()), buffer.size() / 2};
}

TEST_CASE("every short length matches the direct sum, along rows and along columns", "[card]") {
  for (Index n = 1; n <= 50; ++n) {
    check_every_kind({n, 3, 1});
    check_transform<double>(Values::complex, {3, n, 1});
  }
}

TEST_CASE("lengths of several stages match the direct sum", "[card]") {
  for (const Index n : {64, 96, 100, 127, 128, 200, 243, 256, 343, 360, 384, 512, 640}) check_every_kind({n, 2, 1});
  check_transform<double>(Values::real, {1024, 1, 1});
  check_transform<double>(Values::complex, {2, 1, 1021});
}

TEST_CASE("grids match the direct sum", "[card]") {
  const Extents extents = GENERATE(values<Extents>(
      {{1, 1, 1}, {1, 1, 12}, {1, 6, 5}, {9, 1, 4}, {2, 2, 2}, {7, 11, 13}, {32, 16, 7}, {45, 9, 7}, {64, 8, 5}}));
  check_every_kind(extents);
}

TEST_CASE("seeded random grids and choices of axes match the direct sum", "[card]") {
  std::mt19937 random(7);
  const auto extent = [&](unsigned most) { return static_cast<Index>(1 + random() % most); };
  for (int choice = 0; choice < 16; ++choice) {
    check_every_kind({extent(40), extent(12), extent(8)}, {(choice & 1) != 0, (choice & 2) != 0, (choice & 4) != 0});
  }
}

TEST_CASE("a long line turns a spike into its wave", "[card]") {
  const Index n = GENERATE(4096, 3 * 5 * 7 * 64, 1 << 18, 70'001), spike = 1234;
  std::vector<double> values(2 * n);
  values[2 * spike] = 1;
  std::vector<long double> expected;
  for (Index k = 0; k < n; ++k) {
    const Exact root = exact_root(k * spike, n);
    expected.insert(expected.end(), {root.real(), root.imag()});
  }
  for (const Device& device : available_devices()) {
    Stream stream(device);
    Buffer<double> line(stream, values);
    const Fft<double> fft(stream, {1, n, 1});
    fft.forward(stream, as_complex(line), as_complex(line));
    CHECK(error_in_ulps(to_host(line), expected) < most_ulps);
    fft.inverse(stream, as_complex(line), as_complex(line));
    CHECK(error_in_ulps(to_host(line), values) < 2 * most_ulps);
  }
}

TEST_CASE("slabs of planes and then columns make the whole transform", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const Index nx = 12, ny = 5, nz = 6, thickness = 2, columns = nx / 2 + 1;
  const auto values = random_values<double>(nx * ny * nz);
  const Buffer<double> input(stream, values);
  Buffer<double> spectrum(stream, 2 * columns * ny * nz);
  const RealFft<double> planes(stream, {nx, ny, thickness}, {true, true, false});
  for (Index z = 0; z < nz; z += thickness) {
    planes.forward(stream, {input.data() + z * nx * ny, thickness * nx * ny},
                   {as_complex(spectrum).data() + z * columns * ny, planes.spectrum_size()});
  }
  Fft<double>(stream, {columns, ny, nz}, {false, false, true})
      .forward(stream, as_complex(spectrum), as_complex(spectrum));
  CHECK(error_in_ulps(to_host(spectrum), direct_spectrum(values, Values::real, {nx, ny, nz}, all_axes)) < most_ulps);
}

TEST_CASE("the bits do not depend on the number of threads") {
  const Extents extents{20, 9, 10};
  const auto values = random_values<float>(extents[0] * extents[1] * extents[2]);
  const auto spectrum_on = [&](int threads) {
    Stream stream(Device::cpu(threads));
    const RealFft<float> fft(stream, extents);
    std::vector<std::complex<float>> spectrum(fft.spectrum_size());
    fft.forward(stream, values, spectrum);
    return spectrum;
  };
  CHECK(spectrum_on(1) == spectrum_on(3));
}

TEST_CASE("an empty grid is no work, and wrong arguments are refused", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const RealFft<double> empty(stream, {0, 4, 4});
  CHECK(empty.spectrum_size() == 0);
  CHECK_NOTHROW(empty.forward(stream, {}, {}));
  CHECK_NOTHROW(Fft<float>(stream, {4, 4, 0}).inverse(stream, {}, {}));

  CHECK_THROWS_AS(Fft<double>(stream, {4, -1, 4}), std::invalid_argument);
  CHECK_THROWS_AS(Fft<double>(stream, {1 << 28, 1 << 28, 1 << 28}), std::invalid_argument);
  CHECK_THROWS_AS(RealFft<double>(stream, {4, 4, 4}, {false, true, true}), std::invalid_argument);

  Buffer<double> memory(stream, 64);
  std::complex<double>* start = as_complex(memory).data();
  const Fft<double> fft(stream, {2, 2, 2});
  CHECK_THROWS_WITH(fft.forward(stream, {start, 8}, {start + 8, 7}),
                    "`spectrum` has 7 numbers, but the plan is for 8.");
  CHECK_THROWS_WITH(fft.forward(stream, {start, 8}, {start + 7, 8}), "`values` and `spectrum` overlap.");
  CHECK_THROWS_AS(RealFft<double>(stream, {2, 2, 2}).forward(stream, {memory.data(), 8}, {start, 8}),
                  std::invalid_argument);
}

}  // namespace
}  // namespace fieldfare::kernels
