// The curved and slanted rims of sheets and thin plates that lie in planes of the grid.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/discretise/rim_bearings.hpp"

namespace fieldfare::fdtd {

class SlantedRims {
 public:
  /// None in other tools' models, which keep their staircases.
  SlantedRims(const Model& model, const YeeGrid& grid, const Scene& scene, int threads);

  /// Keeps open the edges that leave a sheet, though their midpoints lie in it.
  void open_edges(Cuts& cuts) const;
  /// Gives the edges and faces round the rims the capacitance and inductance of the singular field.
  void correct(Filling& filling, int threads) const;

  [[nodiscard]] const Bearings& bearings() const { return bearings_; }

 private:
  const YeeGrid& grid_;
  const Scene& scene_;
  Bearings bearings_;
};

}  // namespace fieldfare::fdtd
