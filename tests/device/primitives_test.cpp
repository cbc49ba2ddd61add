#include <cmath>
#include <numeric>
#include <random>

#include "device/terms.hpp"
#include "fieldfare/device/gpu_reduce.hpp"
#include "fieldfare/device/gpu_scan.hpp"
#include "fieldfare/device/scan.hpp"
#include "support/catch.hpp"
#include "support/devices.hpp"
#include "support/fibers.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

namespace {

const FiberLauncher fibers{{.multiprocessors = 4, .shared_bytes = 48 << 10}};

/// From -100 to 100, and whole, so that their sums are exact in any order.
template <class T>
std::vector<T> whole_numbers(Index count) {
  std::mt19937 random(count);
  std::vector<T> values(count);
  std::ranges::generate(values, [&] { return static_cast<T>(random() % 201) - 100; });
  return values;
}

template <class T>
std::vector<T> scanned(std::vector<T> values) {
  std::exclusive_scan(values.begin(), values.end(), values.begin(), T{});
  return values;
}

std::vector<double> column_sums(const std::vector<double>& values, int columns) {
  std::vector<double> sums(columns);
  for (std::size_t i = 0; i < values.size(); ++i) sums[i % columns] += values[i];
  return sums;
}

}  // namespace

TEMPLATE_TEST_CASE("a scan gives the sums of the values before", "[card]", int, Index) {
  Stream stream(GENERATE(from_range(available_devices())));
  const auto values = whole_numbers<TestType>(GENERATE(1, 2, 512, 513, 300'001));
  Buffer<TestType> buffer(stream, values);
  CHECK(scan_to_total(stream, buffer.view()) == scanned(values).back());
  CHECK((to_host(buffer) == scanned(values)));
}

TEST_CASE("the GPU's scan is right on the host test device") {
  Stream stream(Device::cpu());
  auto values = whole_numbers<int>(GENERATE(1, 33, 512, 513, 5000));
  const auto expected = scanned(values);
  scan_on_gpu(stream, fibers, Span<int>(values));
  CHECK(values == expected);
}

TEST_CASE("columns are summed side by side", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const auto [rows, columns] = GENERATE(table<int, int>({{0, 2}, {1, 1}, {9001, 1}, {2100, 3}, {70, 20}, {9, 300}}));
  const auto values = whole_numbers<double>(Index{rows} * columns);
  const Buffer<double> buffer(stream, values);
  Buffer<double> sums(stream, std::vector<double>(columns, NAN));
  sum_each(stream, rows, ReadColumn{buffer.data(), columns}, sums.view());
  CHECK(to_host(sums) == column_sums(values, columns));

  Stream host(Device::cpu());
  std::vector<double> on_fibers(columns, NAN);
  reduction::on_gpu<reduction::Add>(host, fibers, rows, ReadColumn{values.data(), columns}, on_fibers);
  CHECK(on_fibers == column_sums(values, columns));
}

TEST_CASE("one pass gives several different sums", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const Index n = 1'500'001;
  const auto sums = sum_each(stream, n, FirstPowers{});
  CHECK(sums[0] == n);
  CHECK(sums[1] == n * (n - 1) / 2);
  CHECK(sums[2] == n * (n - 1) / 2 * (2 * n - 1) / 3);
}

TEST_CASE("a sum has the same bits with any number of threads") {
  auto values = whole_numbers<double>(50'000);
  for (double& value : values) value = std::exp(value / 7);
  const auto with = [&](int threads) {
    Stream stream(Device::cpu(threads));
    return sum_each(stream, std::ssize(values), ReadColumn{values.data(), 1});
  };
  CHECK(with(1) == with(3));
}

TEST_CASE("a maximum may be negative, and never hides a NaN", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  std::vector<double> values(5000, -7.0);
  const auto maximum = [&] {
    const Buffer<double> buffer(stream, values);
    return max_each(stream, buffer.size(), ReadColumn{buffer.data(), 1});
  };
  values[1234] = -3;
  CHECK(maximum() == -3);
  values[GENERATE(0, 2500, 4999)] = NAN;
  CHECK(std::isnan(maximum()));
}

TEST_CASE("atomic updates lose nothing", "[card]") {
  Stream stream(GENERATE(from_range(available_devices())));
  const Index n = 100'000;
  Buffer<Tally> buffer(stream, std::vector<Tally>{{.winner = -1}});
  for_each(stream, n, UpdateTally{buffer.data()});
  const Tally tally = fetch(stream, buffer.data());
  CHECK(tally.sum == -n * (n - 1) / 2);
  CHECK(tally.least == 1 - n);
  CHECK(tally.most == (n - 1) << 32);
  CHECK(tally.wins == 1);
}

TEST_CASE("large buffers never share memory as they come and go, and their peak is kept") {
  Stream stream(Device::cpu());
  std::mt19937 random(1);
  std::vector<Buffer<char>> buffers(5);
  Index peak = 0;
  constexpr Index stride = HostPool::huge_page / 2;
  for (int turn = 0; turn < 60; ++turn) {
    const std::size_t chosen = random() % buffers.size();
    buffers[chosen] = {};
    buffers[chosen] = Buffer<char>(stream, static_cast<Index>(1 + random() % 8) * stride + turn % 2, unset);
    peak = std::max(peak, stream.allocated_bytes());
    for (Index at = 0; at < buffers[chosen].size(); at += stride)
      buffers[chosen].data()[at] = static_cast<char>(chosen);
    for (std::size_t k = 0; k < buffers.size(); ++k) {
      for (Index at = 0; at < buffers[k].size(); at += stride) REQUIRE(buffers[k].data()[at] == static_cast<char>(k));
    }
  }
  CHECK(stream.peak_bytes() == peak);
}
