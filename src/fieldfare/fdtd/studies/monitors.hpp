// The point, field, flux and far-field monitors of a model that is driven by a pulse.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

/// Whether anything but the ports records the fields.
bool has_monitors(const Model& model);

class Monitors {
 public:
  /// Adds their views to the scheme, and sets the intervals and frequencies of their probes.
  Monitors(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band);

  /// The share of the incident power that the model accepts.
  using Acceptance = std::function<double(double frequency)>;
  /// The source's phasor over the pulse's spectrum, as a multiple of that which carries 1 W or 1 V/m.
  using Strength = std::function<Complex(double frequency)>;

  /// All at which `collect` asks for an acceptance or a strength, rising.
  [[nodiscard]] std::vector<double> frequencies() const;

  /// Adds what a run has recorded to the results. Spectra are divided by the pulse's, and by `strength` if given, which
  /// makes them phasors for sources of unit strength. `accepted` is given when one port was driven.
  void collect(Stepper& stepper, Results& results, const std::string& excitation = {}, const Acceptance& accepted = {},
               const Strength& strength = {}) const;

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
