#pragma once

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/gpu/sweep_kernels.hpp"
#include "fieldfare/fdtd/stepping/schedule.hpp"

namespace fieldfare::fdtd {

/// Two launches a step, in place.
template <class Real, template <bool, class> class Kernel, class Launcher>
class SweepSchedule : public Schedule<Real> {
 public:
  SweepSchedule(Stream& stream, const Scheme& scheme, const Layout& layout, Launcher launch)
      : Schedule<Real>(stream, scheme, layout), launch_(launch) {
    launch_(stream, {0}, Kernel<false, Real>{});
    launch_(stream, {0}, Kernel<true, Real>{});
  }

  [[nodiscard]] ScheduleKind kind() const override { return Kernel<true, Real>::kind; }

  void advance(const Batch<Real>& batch) override {
    for (int step = 0; step < batch.steps; ++step) {
      sweep<false>(batch, step);
      sweep<true>(batch, step);
    }
  }

 private:
  template <bool kElectric>
  void sweep(const Batch<Real>& batch, int step) {
    const Kernel<kElectric, Real> kernel{{this->lattice_.tables(), batch, this->state_.data(), step}};
    launch_(this->stream_, {kernel.blocks(), kernel.shared_bytes}, kernel);
  }

  Launcher launch_;
};

}  // namespace fieldfare::fdtd
