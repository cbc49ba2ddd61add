// From the options to a stepper of the right precision on the right processor.
#include <format>

#include "fieldfare/device/instruction_set.hpp"
#include "fieldfare/fdtd/stepping/cpu/cpu_schedules.hpp"
#include "fieldfare/fdtd/stepping/gpu/gpu_schedules.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"
#include "fieldfare/fdtd/stepping/turning.hpp"

namespace fieldfare::fdtd {
namespace {

Index available_bytes(const StepperOptions& options) {
  const Index free = options.device.free_bytes();
  return std::min(free, options.memory_limit.value_or(free));
}

void require_processor(ScheduleKind kind, const Device& device) {
  const bool for_gpu = kind != ScheduleKind::plain && kind != ScheduleKind::wavefront;
  if (for_gpu == device.is_gpu()) return;
  throw InputError(
      std::format("The schedule \"{}\" runs only on a {}. Add --device {}, or leave the schedule to fieldfare.",
                  name(kind), for_gpu ? "GPU" : "CPU", for_gpu ? "gpu" : "cpu"));
}

/// A tile of the fused pass, or a vector in a row of the wavefront. The plain sweeps take a scheme as it is.
template <class Real>
int turns_for(const Scheme& scheme, const StepperOptions& options) {
  if (options.schedule == ScheduleKind::plain) return 0;
  constexpr FusedShape tile = deep_shape<Real>;
  constexpr int halo = 2 * tile.depth;
  const int lanes = vector_bytes(supported_instruction_sets().back()) / sizeof(Real);
  const Grain of_gpu{{tile.lanes * tile.width - halo, tile.rows() - halo, 1}, {-halo, -halo, halo}, 8};
  return choose_turns(scheme, options.device.is_gpu() ? of_gpu : Grain{{lanes, 1, 1}, {lanes, 0, 0}});
}

template <class Real>
std::unique_ptr<Stepper> make_with_precision(const Scheme& scheme, const StepperOptions& options) {
  const Index available = available_bytes(options);
  const Index memory = available - require_room_for_views(scheme, options.device, available);
  const auto make_schedule = [&](Stream& stream, const Scheme& stepped) {
    if constexpr (built_with_cuda) {
      if (options.device.is_gpu()) {
        const GpuLauncher launcher{cuda::limits(options.device.ordinal())};
        return make_gpu_schedule<Real>(stream, stepped, options.schedule, memory, launcher);
      }
    }
    return make_cpu_schedule<Real>(stream, stepped, options.schedule, memory);
  };
  const int turns = turns_for<Real>(scheme, options);
  if (turns == 0) return make_stepper<Real>(scheme, options.device, make_schedule);
  return make_stepper<Real>(turn(scheme, turns), options.device, make_schedule);
}

}  // namespace

std::string_view name(ScheduleKind kind) {
  constexpr std::array names{"plain", "wavefront", "cached", "tiled", "fused", "resident"};
  return names.at(static_cast<std::size_t>(kind));
}

std::unique_ptr<Stepper> make_stepper(const Scheme& scheme, const StepperOptions& options) {
  if (options.inspect) options.inspect(scheme);
  if (options.schedule) require_processor(*options.schedule, options.device);
  return options.precision == Precision::float32 ? make_with_precision<float>(scheme, options)
                                                 : make_with_precision<double>(scheme, options);
}

void require_memory(const std::array<Index, 3>& shape, const StepperOptions& options) {
  double bytes = component_count * (options.precision == Precision::float32 ? sizeof(float) : sizeof(double));
  for (const Index lines : shape) bytes *= static_cast<double>(lines);
  require_bytes(shape, bytes, options.device, available_bytes(options));
}

}  // namespace fieldfare::fdtd
