// The point, field, flux and far-field monitors of a model that is driven by a pulse.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/radiation/far_field_surface.hpp"
#include "fieldfare/fdtd/radiation/flux.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/fdtd/studies/field_monitors.hpp"
#include "fieldfare/fdtd/studies/pulse.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

/// Whether anything but the ports records the fields.
bool has_monitors(const Model& model);

/// What the monitors recorded in one run.
struct Readout {
  std::vector<Recording> probes;
  ViewSpectra views;
};

class Monitors {
 public:
  /// Adds their views to the scheme, and sets the intervals and frequencies of their probes. Throws InputError for one
  /// that cannot be placed.
  Monitors(const Model& model, Discretisation& discretisation, const Pulse& pulse, const Band& band);

  /// The share of the incident power that the model accepts.
  using Acceptance = std::function<double(double frequency)>;
  /// The source's phasor over the pulse's spectrum, as a multiple of that which carries 1 W or 1 V/m.
  using Strength = std::function<Complex(double frequency)>;

  /// All at which `collect` asks for an acceptance or a strength, rising.
  [[nodiscard]] std::vector<double> frequencies() const;

  [[nodiscard]] Readout read(Stepper& stepper) const;
  /// Adds the spectra of another run, each times its weight. Signals in time cannot follow, and are dropped.
  void superpose(Readout& sum, const Readout& other, const std::function<Complex(double frequency)>& weight) const;
  /// Adds what a run has recorded to the results. Spectra are divided by the pulse's, and by `strength` if given, which
  /// makes them phasors for sources of unit strength. `accepted` is given when one port was driven.
  void collect(const Readout& readout, Results& results, const std::string& excitation = {},
               const Acceptance& accepted = {}, const Strength& strength = {}) const;

  /// Forgets the run before.
  void restart() { history_ = {}; }
  /// Notes the spectra at this time, and estimates their error against the strength of the field at each monitor.
  double remaining_error(double time, Stepper& stepper);

 private:
  /// A view, and how to read it.
  template <class Surface>
  struct Viewed {
    Surface surface;
    int view = 0;
  };
  using Scale = std::function<Complex(double frequency)>;

  [[nodiscard]] Trace trace(std::size_t monitor, const Readout& readout, const Scale& scale) const;
  [[nodiscard]] Flux flux(std::size_t monitor, const Readout& readout, const Scale& scale) const;
  [[nodiscard]] FarField pattern(std::size_t monitor, const Readout& readout, const Scale& scale,
                                 const Acceptance& accepted, int threads) const;

  const Model& model_;
  const Scheme& scheme_;
  const std::vector<PlacedProbe>& points_;
  Pulse pulse_;
  FieldMonitors fields_;
  std::vector<Viewed<FluxSurface>> fluxes_;
  std::vector<Viewed<FarFieldSurface>> far_fields_;
  std::vector<int> views_;  ///< Of all kinds.
  std::vector<Warning> warnings_;
  SpectrumHistory history_;
};

}  // namespace fieldfare::fdtd
