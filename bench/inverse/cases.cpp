#include "cases.hpp"

#include <format>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/inverse/inverse.hpp"
#include "peers.hpp"
#include "probes.hpp"
#include "timing.hpp"

namespace fieldfare::bench {
namespace {

using kernels::InKernel;
using kernels::InverseMethod;

/// Matrices of noise, and room for their inverses.
template <class T>
struct InverseProblem {
  using Held = InKernel<T>;

  InverseProblem(const Device& device, Index entries, Index count)
      : stream(device), matrices(stream, entries, unset), inverses(stream, entries), reports(stream, count) {
    using Real = kernels::RealOf<T>;
    for_each(stream, entries * (kernels::is_complex<T> ? 2 : 1),
             FillWithNoise<Real>{reinterpret_cast<Real*>(matrices.data())});
  }

  [[nodiscard]] Span<const T> input() const { return {reinterpret_cast<const T*>(matrices.data()), matrices.size()}; }
  Span<T> output() { return {reinterpret_cast<T*>(inverses.data()), inverses.size()}; }
  InversePeers<Held> peers(int order) { return {stream, matrices, inverses, order, static_cast<int>(reports.size())}; }

  /// `order` is the largest.
  void check(int order, const kernels::MixedBatch::Member* members = nullptr) {
    Buffer<Held> products(stream, reports.size() * order, unset);
    Buffer<int> failed(stream, 1);
    const kernels::inversion::Batch<Held> batch{matrices.data(), inverses.data(), reports.data(),       reports.size(),
                                                order,           order,           Index{order} * order, members};
    for (const bool second_pass : {false, true}) {
      for_each(stream, products.size(), ProbeInverses<Held>{batch, products.data(), failed.data(), second_pass});
    }
    if (to_host(failed)[0] != 0) throw std::runtime_error("an inverse has too large a residual");
  }

  Stream stream;
  Buffer<Held> matrices, inverses;
  Buffer<kernels::InverseReport> reports;
};

template <class T>
Measurement measure_inverse(const Machine& machine, int order, InverseMethod method) {
  InverseProblem<T> problem(machine.device, Index{order} * order, 1);
  kernels::InverseReport report;
  Measurement result{.seconds = median_seconds(problem.stream, [&] {
                       report = kernels::invert<T>(problem.stream, {problem.input(), order, order},
                                                   {problem.output(), order, order}, method);
                     })};
  problem.reports.upload({report});
  problem.check(order);
  const double flops = (kernels::is_complex<T> ? 8.0 : 2.0) * order * order * order;
  result.figure = {"flops_per_second", flops / result.seconds,
                   std::format("{:.3g} TF/s", 1e-12 * flops / result.seconds)};
  if (!machine.device.is_gpu()) result.peer = problem.peers(order).lapack();
  if constexpr (built_with_cuda) {
    if (machine.device.is_gpu()) {
      static const double flop_rate = cublas_flop_rate(problem.stream);
      if (std::is_same_v<kernels::RealOf<T>, double>) result.floor_seconds = flops / flop_rate;
      result.peer = problem.peers(order).cusolver();
    }
  }
  return result;
}

Index batch_entries(const Device& device) { return Index{1} << (device.is_gpu() ? 26 : 19); }

template <class T>
Measurement time_batch(const Machine& machine, InverseProblem<T>& problem, const auto& batch) {
  const double bytes = 2.0 * problem.matrices.size() * sizeof(T);
  const double seconds = median_seconds(problem.stream, [&] {
    kernels::invert_batch<T>(problem.stream, batch, problem.input(), problem.output(), problem.reports.view());
  });
  return {.seconds = seconds,
          .floor_seconds = bytes / machine.bytes_per_second,
          .figure = Figure{"bytes_per_second", bytes / seconds, std::format("{:.4g} GB/s", 1e-9 * bytes / seconds)}};
}

template <class T>
Measurement measure_uniform_batch(const Machine& machine, int order) {
  const Index size = Index{order} * order, count = batch_entries(machine.device) / size;
  InverseProblem<T> problem(machine.device, count * size, count);
  Measurement result = time_batch(machine, problem, kernels::UniformBatch{count, order});
  problem.check(order);
  if (!machine.device.is_gpu()) result.peer = problem.peers(order).lapack();
  if constexpr (built_with_cuda) {
    if (machine.device.is_gpu()) result.peer = problem.peers(order).cublas();
  }
  return result;
}

/// No library takes mixed orders.
Measurement measure_mixed_batch(const Machine& machine, int largest) {
  std::vector<Index> orders;
  Index entries = 0;
  while (entries < batch_entries(machine.device)) {
    orders.push_back(
        std::min<Index>(1 + static_cast<Index>(std::abs(noise_at<double>(orders.size())) * largest), largest));
    entries += orders.back() * orders.back();
  }
  InverseProblem<double> problem(machine.device, entries, std::ssize(orders));
  const kernels::MixedBatch batch(problem.stream, orders);
  Measurement result = time_batch(machine, problem, batch);
  problem.check(largest, batch.members_on_device().data());
  return result;
}

struct InverseCases {
  std::vector<Case> all;

  template <class T = double>
  void single(const std::string& name, const std::vector<int>& orders, InverseMethod method = InverseMethod::fastest) {
    for (const int order : orders) {
      all.emplace_back(name, std::format("order {}", order),
                       [=](const Machine& machine) { return measure_inverse<T>(machine, order, method); });
    }
  }

  void batched(const std::string& name, const std::vector<int>& orders, Measurement (*measure)(const Machine&, int)) {
    for (const int order : orders) {
      all.emplace_back(name, std::format("order {}", order),
                       [=](const Machine& machine) { return measure(machine, order); });
    }
  }
};

}  // namespace

std::vector<Case> inverse_cases(const Device& device) {
  using Orders = std::vector<int>;
  const bool gpu = device.is_gpu();
  const Orders common = gpu ? Orders{256, 1024, 4096} : Orders{256, 1024};
  InverseCases cases;
  cases.single("inverse", gpu ? Orders{256, 1024, 4096, 16384} : Orders{256, 1024, 2048});
  cases.single("inverse-sizes", gpu ? Orders{30, 100, 500, 1100, 2048, 3000, 5000, 8192, 10000} : Orders{30, 100, 500});
  cases.single("inverse-lu", common, InverseMethod::lu);
  cases.single("inverse-gauss-jordan", common, InverseMethod::gauss_jordan);
  if (gpu) {
    cases.single("inverse-hybrid-lu", common, InverseMethod::hybrid_lu);
    cases.single("inverse-hybrid-gauss-jordan", common, InverseMethod::hybrid_gauss_jordan);
  }
  const Orders typed = gpu ? common : Orders{500};
  cases.single<float>("inverse-float", typed);
  cases.single<std::complex<float>>("inverse-complex-float", typed);
  cases.single<Complex>("inverse-complex", typed);

  cases.batched("inverse-batched", {4, 8, 16, 32, 64, 128}, measure_uniform_batch<double>);
  cases.batched("inverse-batched-sizes", gpu ? Orders{3, 5, 9, 17, 24, 33, 65, 100, 200} : Orders{20, 40},
                measure_uniform_batch<double>);
  const Orders batch_typed = gpu ? Orders{8, 32, 128} : Orders{16};
  cases.batched("inverse-batched-float", batch_typed, measure_uniform_batch<float>);
  cases.batched("inverse-batched-complex", batch_typed, measure_uniform_batch<Complex>);
  cases.batched("inverse-batched-mixed", {32, 128}, measure_mixed_batch);
  return cases.all;
}

}  // namespace fieldfare::bench
