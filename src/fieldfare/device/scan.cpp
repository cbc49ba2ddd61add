#include "fieldfare/device/scan.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fieldfare/device/gpu_scan.hpp"

namespace fieldfare {
namespace {

template <class Integer>
void scan_on_cpu(int threads, Span<Integer> values) {
  constexpr Index least_share = Index{1} << 16;
  const Index counts = values.size() - 1;
  const int parts = static_cast<int>(std::clamp<Index>(counts / least_share, 1, threads));
  const auto edge = [&](int part) { return values.data() + counts * part / parts; };
  std::vector<Integer> starts(parts + 1);
#pragma omp parallel for num_threads(threads) if (parts > 1)
  for (int part = 0; part < parts; ++part) starts[part + 1] = std::reduce(edge(part), edge(part + 1));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
#pragma omp parallel for num_threads(threads) if (parts > 1)
  for (int part = 0; part < parts; ++part) {
    Integer before = starts[part];
    std::for_each(edge(part), edge(part + 1), [&](Integer& value) { before += std::exchange(value, before); });
  }
  values[counts] = starts.back();
}

}  // namespace

template <class Integer>
void exclusive_scan(Stream& stream, Span<Integer> values) {
  if (values.size() == 0) return;
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) return scan_on_gpu(stream, GpuLauncher{}, values);
  }
  scan_on_cpu(stream.device().threads(), values);
}

template void exclusive_scan(Stream&, Span<int>);
template void exclusive_scan(Stream&, Span<Index>);

}  // namespace fieldfare
