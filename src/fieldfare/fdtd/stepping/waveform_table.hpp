#pragma once

#include <algorithm>
#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"

namespace fieldfare::fdtd {

/// The values of all waveforms that the drives of one batch can reach, on the device.
template <class Real>
class WaveformTable {
 public:
  WaveformTable(Stream& stream, const Packing& packing)
      : windows_(packing.waveforms), host_(packing.waveform_values), device_(stream, packing.waveform_values) {}

  void start(std::vector<Waveform> waveforms) {
    waveforms_ = std::move(waveforms);
    waveforms_.resize(windows_.size());
    std::ranges::fill(host_, 0);
    end_ = -1;
  }

  /// As `Batch::waveforms`.
  const Real* fill(Index first_step, int steps) {
    bool silent = true;
    for (std::size_t i = 0; i < windows_.size(); ++i) {
      if (!waveforms_[i]) continue;
      const auto [first, history] = windows_[i];
      Real* values = host_.data() + first;
      const int kept = first_step == end_ ? history : 0;
      std::copy_n(values + steps_, kept, values);
      for (int n = kept; n < history + steps; ++n) {
        const Index step = first_step - history + n;
        values[n] = step < 0 ? 0 : waveforms_[i](step);
      }
      silent = silent && std::all_of(values, values + history + steps, [](Real value) { return value == 0; });
    }
    steps_ = steps, end_ = first_step + steps;
    if (silent) return nullptr;
    device_.upload(host_);
    return device_.data();
  }

 private:
  std::vector<WaveformWindow> windows_;
  std::vector<Waveform> waveforms_;
  std::vector<Real> host_;
  Buffer<Real> device_;
  int steps_ = 0;  ///< Of the batch before, which ended at `end_`.
  Index end_ = -1;
};

}  // namespace fieldfare::fdtd
