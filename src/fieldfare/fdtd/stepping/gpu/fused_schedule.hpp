#pragma once

#include <algorithm>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/gpu/fused_kernel.hpp"
#include "fieldfare/fdtd/stepping/gpu/fused_work.hpp"
#include "fieldfare/fdtd/stepping/gpu/spread_tags.hpp"
#include "fieldfare/fdtd/stepping/gpu/summing_schedule.hpp"

namespace fieldfare::fdtd {

/// Passes of a FusedPass kernel, back and forth between two copies of the state.
template <class Real, class Pass, class Launcher>
class FusedSchedule : public SummingSchedule<Real> {
 public:
  FusedSchedule(Stream& stream, const Scheme& scheme, const Layout& layout, const FusedPlan& plan, Launcher launch)
      : SummingSchedule<Real>(stream, scheme, layout),
        launch_(launch),
        spare_(stream, layout.size),
        tags_(stream, layout.fields.component / layout.width),
        first_states_(stream, layout.has_circuits() ? tags_.size() : 0) {
    const FusedWork work = share_out(plan.columns, layout, this->lattice_.packing(), Pass::shape, launch.limits);
    tiles_ = Buffer(stream, work.tiles);
    turns_ = Buffer(stream, work.turns);
    silent_turns_ = Buffer(stream, work.silent_turns);
    scratch_ = Buffer<Pack<Real>>(stream, work.scratch_planes * Pass::shape.state_packs(layout.most_circuit_rows));
    shared_bytes_ = work.shared_bytes;
    for_each(stream, Index{layout.packs} * layout.nodes[1] * layout.nodes[2],
             SpreadTags<Real>{this->lattice_.tables(), tags_.view(), first_states_.view()});
    launch_(stream, {0, shared_bytes_}, Pass{});
  }

  [[nodiscard]] ScheduleKind kind() const override { return ScheduleKind::fused; }

 private:
  void run(const Batch<Real>& batch, const DriveSums<Real>& drives) override {
    for (int first = 0; first < batch.steps; first += Pass::shape.depth) {
      const Batch<Real> part = batch.part(first, std::min(Pass::shape.depth, batch.steps - first));
      launch_(this->stream_, {static_cast<int>(tiles_.size()), shared_bytes_},
              Pass{arguments(part, drives.from(first))});
      std::swap(this->state_, spare_);
    }
  }

  FusedArguments<Real> arguments(const Batch<Real>& batch, const DriveSums<Real>& drives) {
    const Layout& layout = this->lattice_.layout();
    FusedArguments<Real> pass{.tables = this->lattice_.tables(),
                              .batch = batch,
                              .drives = drives,
                              .tiles = tiles_.data(),
                              .turns = (drives.packs == nullptr ? silent_turns_ : turns_).data(),
                              .tags = tags_.data(),
                              .first_states = first_states_.data(),
                              .scratch = scratch_.data(),
                              .from = StateArrays<const Pack<Real>>::of(this->state_.data(), layout),
                              .to = StateArrays<Pack<Real>>::of(spare_.data(), layout),
                              .field_plane = static_cast<unsigned>(layout.fields.plane / layout.width)};
    pass.sums_plane[0] = layout.layers[0].count() * layout.nodes[1];
    pass.sums_plane[1] = layout.layers[1].count() * layout.padded_packs;
    for (int axis = 0; axis < 3; ++axis) {
      for (int which = 0; which < 2 && layout.layers[axis].mur; ++which) {
        pass.mur_factors[axis][which] =
            reinterpret_cast<const Pack<Real>*>(pass.tables.mur_factors[axis] + which * layout.sums_stride[axis]);
      }
    }
    return pass;
  }

  Launcher launch_;
  Buffer<Real> spare_;
  Buffer<Tag> tags_;
  Buffer<std::uint32_t> first_states_;
  Buffer<Pack<Real>> scratch_;
  Buffer<Tile> tiles_;
  Buffer<Turn> turns_;
  Buffer<Turn> silent_turns_;
  int shared_bytes_ = 0;
};

}  // namespace fieldfare::fdtd
