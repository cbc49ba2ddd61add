// From a stepper's recordings to the traces of the results.
#pragma once

#include <string>
#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

/// The open-circuit voltage at which a port offers 1 W, as a peak value.
double one_watt_source(const Port& port);

/// A pulse has nothing at 0 Hz, so that frequency is taken as the limit: a millionth of the top of the band.
std::vector<double> lift_from_zero(std::vector<double> frequencies, const Band& band);

Trace read_trace(const PlacedProbe& probe, const Scheme& scheme, const std::vector<Recording>& recordings);

/// The monitors of a model that is driven by a pulse.
class Monitors {
 public:
  /// Sets the intervals and frequencies of their probes.
  Monitors(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band);

  /// The share of the incident power that the model accepts, at the frequency of any monitor.
  using Acceptance = std::function<double(double frequency)>;

  /// Adds what a run has recorded to the results. Spectra are divided by the pulse's, which makes them phasors for
  /// sources of unit strength. `accepted` is given when one port was driven with 1 W.
  void collect(Stepper& stepper, Results& results, const std::string& excitation = {},
               const Acceptance& accepted = {}) const;

  /// Forgets the run before.
  void restart() { history_ = {}; }
  /// Notes the spectra at this time, and estimates their error against the strength of the field at each monitor.
  double remaining_error(double time, Stepper& stepper);

 private:
  [[nodiscard]] std::vector<Trace> traces(const std::vector<Recording>& recordings,
                                          const std::string& excitation) const;

  const Model& model_;
  const Discretisation& discretisation_;
  Pulse pulse_;
  SpectrumHistory history_;
};

}  // namespace fieldfare::fdtd
