#include "fieldfare/fdtd/cost.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fieldfare/fdtd/stepping/memory.hpp"

namespace fieldfare::fdtd {
namespace {

double cell_count(const Scheme& scheme) { return 1.0 * scheme.nodes(0) * scheme.nodes(1) * scheme.nodes(2); }

/// The numbers that the circuits of all edges keep.
double circuit_states(const MediumMap& map) {
  std::vector<double> of_media;
  for (const Medium& medium : map.media) {
    double& states = of_media.emplace_back();
    for (const Response& response : medium) {
      for (const Branch& branch : map.circuits[response.circuit])
        states += branch.inductance > 0 && branch.elastance > 0 ? 2 : 1;
    }
  }
  std::vector<double> of_rows;
  for (const std::vector<Run>& row : map.rows) {
    double& states = of_rows.emplace_back();
    int begin = 0;
    for (const Run& run : row) states += (run.end - std::exchange(begin, run.end)) * of_media[run.medium];
  }
  double states = 0;
  for (const std::uint32_t row : map.row_of) states += of_rows[row];
  return states;
}

double recording_bytes(const Scheme& scheme) {
  constexpr double sample_buffer = 1 << 19;
  double bytes = sample_buffer;
  for (const View& view : scheme.views) {
    const double a_value = view.frequencies.empty() ? sizeof(float) : 2.0 * sizeof(float) * view.frequencies.size();
    for (const Sampling& part : view.parts) bytes += a_value * static_cast<double>(part.size());
  }
  for (const Probe& probe : scheme.probes)
    bytes += 2.0 * sizeof(Term) * probe.terms.size() + 40.0 * probe.frequencies.size();
  return bytes;
}

/// In cells a second and single precision. Larger grids hide more of the cost of their halos and absorbers.
double gpu_rate(double cells, bool resident, bool fused) {
  if (resident) return cells / std::max(3e-6, 2.2e-6 + cells / 95e9);
  return fused ? std::clamp(55e9 + 20e9 * std::log(cells / 1e6), 45e9, 136e9) : 32e9;
}

double cpu_rate(int threads) { return 0.7e9 * std::pow(threads, 0.75); }

}  // namespace

Cost estimate_cost(const Scheme& scheme, const StepperOptions& options) {
  const Device& device = options.device;
  const int real = options.precision == Precision::float32 ? sizeof(float) : sizeof(double);
  const int width = (device.is_gpu() ? 16 : 32) / real;
  const Layout layout = make_layout(scheme, width, separate_arrays(scheme.shape(), width));
  const double cells = cell_count(scheme);
  const double state = real * (static_cast<double>(layout.size) + circuit_states(scheme.media));
  const double others = recording_bytes(scheme) + cells / 8;
  const Index available = std::min(device.free_bytes(), options.memory_limit.value_or(device.free_bytes()));
  require_bytes({scheme.nodes(0), scheme.nodes(1), scheme.nodes(2)}, state + others, device, available);
  const double slowdown = real / 4.0;
  if (!device.is_gpu()) return {static_cast<Index>(state + others), slowdown * cells / cpu_rate(device.threads())};

  constexpr double most_resident_bytes = 5e6;  // Of one component.
  const bool resident = cells * real < most_resident_bytes;
  const bool fused = !resident && 2 * state + others + cells <= static_cast<double>(available);
  const double bytes = others + (fused ? 2 * state + cells : resident ? 1.5 * state : state);
  return {static_cast<Index>(bytes), slowdown * cells / gpu_rate(cells, resident, fused)};
}

}  // namespace fieldfare::fdtd
