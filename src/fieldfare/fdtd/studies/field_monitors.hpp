// The field monitors of a model that is driven by a pulse.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

/// As `Stepper::spectra` gives them, by the number of the view.
using ViewSpectra = std::map<int, std::vector<std::complex<float>>>;

class FieldMonitors {
 public:
  /// Adds a view of all six components for each, read every `interval` steps. Throws InputError for a box that misses
  /// the grid.
  FieldMonitors(const Model& model, Scheme& scheme, const Band& band, int interval);

  [[nodiscard]] const std::vector<int>& views() const { return views_; }

  /// Adds a map of E and then one of H for each monitor. `scale` turns a Fourier integral into a phasor.
  void collect(const ViewSpectra& views, Results& results, const std::string& excitation,
               const std::function<Complex(double frequency)>& scale) const;

 private:
  Band band_;
  std::vector<int> views_;
  std::vector<FieldMap> maps_;
};

}  // namespace fieldfare::fdtd
