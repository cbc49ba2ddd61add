#pragma once

#include <algorithm>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fdtd/stepping/gpu/drive_sums.hpp"
#include "fieldfare/fdtd/stepping/schedule.hpp"

namespace fieldfare::fdtd {

/// A schedule that is handed the sums of its drives.
template <class Real>
class SummingSchedule : public Schedule<Real> {
  using Sums = DriveSums<Real>;

 public:
  void advance(const Batch<Real>& batch) final {
    if (batch.waveforms == nullptr) return run(batch, {});
    const Sums sums{sums_.data(), block_packs_};
    for (int first = 0; first < batch.steps; first += steps_) {
      const Batch<Real> part = batch.part(first, std::min(steps_, batch.steps - first));
      for_each(this->stream_, driven_.size() * divide_up<Index>(part.steps, Sums::block),
               SumDrives<Real>{this->lattice_.tables(), part, driven_.view(), sums});
      run(part, sums);
    }
  }

 protected:
  SummingSchedule(Stream& stream, const Scheme& scheme, const Layout& layout) : Schedule<Real>(stream, scheme, layout) {
    const Packing& packing = this->lattice_.packing();
    std::vector<DrivenComponent> driven;
    for (unsigned entry = 0; entry < packing.sites.size(); ++entry) {
      const int* first = packing.sites[entry].first_drive;
      for (int component = 0; component < component_count; ++component) {
        if (first[component] < first[component + 1])
          driven.push_back({entry, component, first[component], first[component + 1]});
      }
    }
    driven_ = Buffer(stream, driven);
    block_packs_ = std::ssize(packing.sites) * Sums::site_packs;
    constexpr Index budget = (128 << 20) / pack_bytes;
    const Index blocks = std::clamp<Index>(budget / block_packs_, 1, packing.batch_steps / Sums::block);
    steps_ = static_cast<int>(blocks * Sums::block);
    sums_ = Buffer<Pack<Real>>(stream, driven.empty() ? 0 : blocks * block_packs_);
    for_each(stream, 0, SumDrives<Real>{});
  }

  virtual void run(const Batch<Real>& batch, const Sums& drives) = 0;

 private:
  Buffer<DrivenComponent> driven_;
  Buffer<Pack<Real>> sums_;
  Index block_packs_ = 0;
  int steps_ = 0;
};

}  // namespace fieldfare::fdtd
