#include "fieldfare/fdtd/cost.hpp"

#include <algorithm>
#include <cmath>

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"
#include "fieldfare/fdtd/stepping/periodic.hpp"
#include "fieldfare/fdtd/stepping/viewer.hpp"

namespace fieldfare::fdtd {
namespace {

double cell_count(const Scheme& scheme) { return 1.0 * scheme.nodes(0) * scheme.nodes(1) * scheme.nodes(2); }

/// Of all but the state: tables, views, and what a batch of steps records.
double side_bytes(const Scheme& scheme, const Layout& layout, int real) {
  constexpr double sample_buffer = 1 << 19;
  const Packing packing = pack_scheme(scheme, layout);
  const auto bytes_of = [](const auto& items) { return static_cast<double>(items.size() * sizeof(items[0])); };
  const double lanes = static_cast<double>(packing.entry_media.size());
  double bytes = sample_buffer + bytes_of(packing.first_tag) + bytes_of(packing.tags) + bytes_of(packing.sites) +
                 bytes_of(packing.drives) + real * 2.0 * component_count * lanes +
                 real * (1.0 * packing.batch_steps * packing.record_size + packing.waveform_values);
  for (const View& view : scheme.views) bytes += view_bytes(view);
  for (const Probe& probe : scheme.probes) bytes += 16.0 * probe.terms.size() + 40.0 * probe.frequencies.size();
  return bytes;
}

/// In cells a second and single precision. Larger grids hide more of the cost of their halos and absorbers.
double gpu_rate(double cells, bool resident, bool fused) {
  if (resident) return cells / std::max(3e-6, 2.2e-6 + cells / 95e9);
  return fused ? std::clamp(55e9 + 20e9 * std::log(cells / 1e6), 45e9, 136e9) : 32e9;
}

double cpu_rate(int threads) { return 0.55e9 * std::pow(threads, 0.75); }

}  // namespace

Cost estimate_cost(const Scheme& given, const StepperOptions& options) {
  const Device& device = options.device;
  const Scheme scheme = is_periodic(given) ? unroll(given) : given;
  const int real = options.precision == Precision::float32 ? sizeof(float) : sizeof(double);
  const int width = (device.is_gpu() ? 16 : vector_bytes(supported_instruction_sets().back())) / real;
  const Layout layout = make_layout(scheme, width, separate_arrays(scheme.shape(), width));
  const double cells = cell_count(scheme);
  const double state = real * static_cast<double>(layout.size);
  const double others = side_bytes(scheme, layout, real);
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
