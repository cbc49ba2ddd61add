// The choice among the GPU's schedules.
#pragma once

#include <format>

#include "fieldfare/fdtd/stepping/gpu/fused_schedule.hpp"
#include "fieldfare/fdtd/stepping/gpu/resident_schedule.hpp"
#include "fieldfare/fdtd/stepping/gpu/sweep_schedule.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"

namespace fieldfare::fdtd {

/// Each `make_` gives nothing if its schedule cannot take the scheme in the memory that there is.
template <class Real, class Launcher>
class GpuSchedules {
 public:
  using Made = std::unique_ptr<Schedule<Real>>;

  GpuSchedules(Stream& stream, const Scheme& scheme, Index memory, Launcher launch)
      : stream_(stream),
        scheme_(scheme),
        memory_(memory),
        launch_(launch),
        rows_(make_layout(scheme, width, separate_arrays(scheme.shape(), width))),
        strips_(make_layout(scheme, width, narrow_strips(scheme.shape()))) {
    require_room<Real>(rows_, stream.device(), memory);
  }

  Made make_resident() const {
    const auto plan = plan_bricks(scheme_, strips_, launch_.limits);
    if (!plan) return nullptr;
    const double extra_bytes = 1.0 * pack_bytes * (plan->letters + plan->overflow_packs);
    if (stepper_bytes<Real>(strips_) + extra_bytes > static_cast<double>(memory_)) return nullptr;
    return rows_.has_circuits() ? make_run<true>(*plan) : make_run<false>(*plan);
  }

  /// The deep pass needs the shared memory of a data-centre card, and absorbers of the usual thickness.
  Made make_fused() const {
    // For each pack, a tag. With circuits, also a place, and its share of the tiles' scratch for each row.
    const double pack_extra =
        sizeof(Tag) + (strips_.has_circuits() ? sizeof(Tag) + 4.0 * strips_.most_circuit_rows : 0);
    const double extra_bytes = pack_extra * static_cast<double>(strips_.fields.component) / width;
    if (stepper_bytes<Real>(strips_, 2) + extra_bytes > static_cast<double>(memory_)) return nullptr;
    const auto deep = plan_columns(strips_, deep_shape<Real>, launch_.limits);
    const auto shallow = plan_columns(strips_, shallow_shape<Real>, launch_.limits);
    const auto worth = [](const auto& plan, const FusedShape& shape) {
      return plan ? plan->efficiency * shape.threads * shape.depth : 0;
    };
    if (worth(deep, deep_shape<Real>) > worth(shallow, shallow_shape<Real>)) return make_pass<deep_shape<Real>>(*deep);
    return shallow ? make_pass<shallow_shape<Real>>(*shallow) : nullptr;
  }

  template <template <bool, class> class Kernel>
  Made make_sweeps() const {
    return make<SweepSchedule<Real, Kernel, Launcher>>(rows_);
  }

 private:
  static constexpr int width = Pack<Real>::width;

  [[nodiscard]] bool has_mur() const { return rows_.layers[0].mur || rows_.layers[1].mur || rows_.layers[2].mur; }

  template <class Kind, class... Plan>
  Made make(const Layout& layout, const Plan&... plan) const {
    return std::make_unique<Kind>(stream_, scheme_, layout, plan..., launch_);
  }

  template <bool kCircuits>
  Made make_run(const ResidentPlan& plan) const {
    return has_mur() ? make<ResidentSchedule<Real, ResidentRun<Real, true, kCircuits>, Launcher>>(strips_, plan)
                     : make<ResidentSchedule<Real, ResidentRun<Real, false, kCircuits>, Launcher>>(strips_, plan);
  }

  template <FusedShape kShape>
  Made make_pass(const FusedPlan& plan) const {
    return has_mur() ? make<FusedSchedule<Real, FusedPass<Real, kShape, true>, Launcher>>(strips_, plan)
                     : make<FusedSchedule<Real, FusedPass<Real, kShape, false>, Launcher>>(strips_, plan);
  }

  Stream& stream_;
  const Scheme& scheme_;
  Index memory_;
  Launcher launch_;
  Layout rows_;
  Layout strips_;
};

/// The schedule of that kind, or the fastest that fits. Throws MemoryError if none does.
template <class Real, class Launcher>
std::unique_ptr<Schedule<Real>> make_gpu_schedule(Stream& stream, const Scheme& scheme,
                                                  std::optional<ScheduleKind> kind, Index memory, Launcher launch) {
  const GpuSchedules<Real, Launcher> schedules(stream, scheme, memory, launch);
  const auto may_be = [&](ScheduleKind candidate) { return kind.value_or(candidate) == candidate; };
  std::unique_ptr<Schedule<Real>> made;
  if (may_be(ScheduleKind::resident)) made = schedules.make_resident();
  if (!made && may_be(ScheduleKind::fused)) made = schedules.make_fused();
  if (!made && may_be(ScheduleKind::cached)) made = schedules.template make_sweeps<CachedSweep>();
  if (!made && may_be(ScheduleKind::tiled)) made = schedules.template make_sweeps<TiledSweep>();
  if (made) return made;
  throw InputError(
      std::format("The schedule \"{}\" cannot take this grid of {} x {} x {} lines on this GPU. Leave the "
                  "schedule to fieldfare.",
                  name(*kind), scheme.nodes(0), scheme.nodes(1), scheme.nodes(2)));
}

}  // namespace fieldfare::fdtd
