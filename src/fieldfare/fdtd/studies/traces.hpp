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

/// The point monitors of a model that is driven by a pulse.
class Monitors {
 public:
  /// Sets the intervals and frequencies of their probes.
  Monitors(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band);

  /// Their spectra are divided by the pulse's, which makes them phasors for sources of unit strength.
  [[nodiscard]] std::vector<Trace> traces(const std::vector<Recording>& recordings,
                                          const std::string& excitation = {}) const;

  /// Forgets the run before.
  void restart() { history_ = {}; }
  /// Notes the spectra at this time, and estimates their error against the strength of the field at each monitor.
  double remaining_error(double time, const std::vector<Recording>& recordings);

 private:
  const Model& model_;
  const Discretisation& discretisation_;
  Pulse pulse_;
  SpectrumHistory history_;
};

}  // namespace fieldfare::fdtd
