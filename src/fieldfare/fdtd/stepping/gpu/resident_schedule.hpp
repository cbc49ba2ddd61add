#pragma once

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/gpu/resident_kernel.hpp"
#include "fieldfare/fdtd/stepping/gpu/resident_plan.hpp"
#include "fieldfare/fdtd/stepping/gpu/summing_schedule.hpp"

namespace fieldfare::fdtd {

/// One launch of a ResidentRun kernel for each batch.
template <class Real, class Run, class Launcher>
class ResidentSchedule : public SummingSchedule<Real> {
 public:
  ResidentSchedule(Stream& stream, const Scheme& scheme, const Layout& layout, const ResidentPlan& plan,
                   Launcher launch)
      : SummingSchedule<Real>(stream, scheme, layout),
        launch_(launch),
        shape_{static_cast<int>(plan.bricks.size()), plan.shared_bytes, true},
        bricks_(stream, plan.bricks),
        overflow_(stream, plan.overflow_packs),
        mail_(stream, plan.letters) {
    launch_(stream, {0, shape_.shared_bytes}, Run{});
  }

  [[nodiscard]] ScheduleKind kind() const override { return ScheduleKind::resident; }

 private:
  void run(const Batch<Real>& batch, const DriveSums<Real>& drives) override {
    launch_(this->stream_, shape_,
            Run{{this->lattice_.tables(), batch, drives, bricks_.data(), this->state_.data(), overflow_.data(),
                 mail_.data(), shape_.shared_bytes / pack_bytes, stamp_}});
    stamp_ += batch.steps + 1;
  }

  Launcher launch_;
  LaunchShape shape_;
  Buffer<Brick> bricks_;
  Buffer<Pack<Real>> overflow_;
  Buffer<Letter> mail_;
  std::uint32_t stamp_ = 1;  ///< Empty mailboxes hold 0.
};

}  // namespace fieldfare::fdtd
