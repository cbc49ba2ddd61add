// Waveforms that are a pulse as it comes out of given filters.
#pragma once

#include <vector>

#include "fieldfare/fdtd/studies/pulse.hpp"

namespace fieldfare::fdtd {

class Synthesis {
 public:
  /// The filters must be causal, and lengthen the pulse by no more than `spread` seconds.
  Synthesis(const Pulse& pulse, double timestep, double spread);

  /// The frequency above which the pulse has nothing.
  [[nodiscard]] static double reach(const Pulse& pulse, double timestep);

  /// Those at which the filters are needed.
  [[nodiscard]] const std::vector<double>& frequencies() const { return frequencies_; }
  /// After these the waveforms are zero.
  [[nodiscard]] Index steps() const { return samples_ * interval_; }
  /// From gains as [filter][frequency]. The value for step n is that at time n dt.
  [[nodiscard]] std::vector<Waveform> waveforms(const std::vector<std::vector<Complex>>& gains) const;

 private:
  Index interval_;  ///< Steps between the samples that are kept. Those between are interpolated.
  Index samples_;
  Index period_;  ///< Of the Fourier series, in samples.
  std::vector<double> frequencies_;
  std::vector<Complex> harmonics_;
};

}  // namespace fieldfare::fdtd
