#pragma once

#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"
#include "fieldfare/fdtd/stepping/recorder_kernels.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"

namespace fieldfare::fdtd {

/// Turns the records of each batch into samples and spectra. They stay on the device until they are asked for.
class Recorder {
 public:
  Recorder(Stream& stream, const Scheme& scheme, const Layout& layout, const Packing& packing);

  /// Goes on from these recordings, or from nothing if there are none.
  void start(Index step, const std::vector<Recording>& recordings);
  /// The first number of completed steps, from `steps` on, at which wide probes must be read.
  [[nodiscard]] Index next_stop(Index steps) const;
  /// Reads those that are due into the record of the step that comes next.
  template <class Real>
  void read_wide_probes(Index steps, const Real* state, Real* record);
  template <class Real>
  void add(const Batch<Real>& batch);
  const std::vector<Recording>& recordings();

 private:
  /// Successive wide probes of one interval are read together.
  struct WideGroup {
    Index interval;
    int first_place;  ///< In a record.
    Index parts;
    Buffer<StateTerm> terms;
  };

  void group_wide_probes(const Scheme& scheme, const Layout& layout, int first_place);
  void collect_samples();
  [[nodiscard]] double fourier_weight(std::size_t probe) const { return timestep_ * probes_[probe].fourier_interval; }

  Stream& stream_;
  double timestep_;
  std::vector<ProbeEntry> probes_;
  std::vector<WideGroup> wide_groups_;
  std::vector<Recording> recordings_;
  Buffer<ProbeEntry> device_probes_;
  Buffer<TermEntry> terms_;
  Buffer<FourierEntry> fourier_entries_;
  Buffer<double> fourier_sums_;
  Buffer<double> values_;  ///< [step - collected_][probe]
  Index collected_ = 0;    ///< The steps whose samples are on the host.
  Index step_ = 0;
};

}  // namespace fieldfare::fdtd
