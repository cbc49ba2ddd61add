// The closed surface whose currents stand for all that radiates inside it.
//
// Each edge of a pair carries the current that the field on the other one makes. These are the sources that would
// rebuild the field outside on the grid itself, so a wave that leaves forwards sends nothing backwards. E and H
// averaged onto one plane would send back (k cell / 4)^2 of it, which swamps a weak backscatter or back lobe.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "fieldfare/fdtd/radiation/open_space.hpp"
#include "fieldfare/post/radiation_results.hpp"

namespace fieldfare::fdtd {

class FarFieldSurface {
 public:
  /// Warns of shapes that it cuts. Throws InputError if the walls or the background allow no far field.
  FarFieldSurface(const Model& model, const YeeGrid& grid, const MediumMap& media, const FarFieldMonitor& monitor,
                  double top_frequency, std::vector<Warning>& warnings);

  /// For a view.
  [[nodiscard]] const std::vector<Sampling>& parts() const { return parts_; }
  /// From the view's values at one frequency, each times `scale`. A drawn ground without end has one on each side.
  [[nodiscard]] std::vector<Radiator> radiators(std::span<const std::complex<float>> values, double frequency,
                                                Complex scale) const;
  void name_mirrors(FarField& far_field) const;

 private:
  void add(const YeeGrid& grid, const EdgePairs& pairs, double spacing, const std::vector<NodeBox>& feeds);

  OpenSpace space_;
  std::vector<Mirror> walls_;
  double largest_cell_ = 0;      ///< Across a face.
  std::vector<Sampling> parts_;  ///< E and then H of each set of pairs.
  std::vector<Radiator> sides_;  ///< With the currents that 1 V/m on each value of a part stands for.
};

/// Whether waves can leave along every axis.
bool has_far_field(const Domain& domain);

}  // namespace fieldfare::fdtd
