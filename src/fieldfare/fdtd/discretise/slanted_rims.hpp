// The curved and slanted rims of sheets that lie in planes of the grid.
#pragma once

#include <map>

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

class SlantedRims {
 public:
  /// A place in the plane of a sheet, as the nearest rim sees it.
  struct Bearing {
    double outside = 0;  ///< The distance from the rim. Negative over metal.
    Vec2 outwards{};
    double cell = 0;        ///< The largest at the rim.
    bool in_metal = false;  ///< Set for nodes alone.
  };
  /// By the axis and line of the plane, and then in half cells along the next two axes.
  using Bearings = std::map<std::array<int, 4>, Bearing>;

  SlantedRims(const Model& model, const YeeGrid& grid, const Scene& scene, int threads);

  /// Keeps open the edges that leave a sheet, though their midpoints lie in it.
  void open_edges(Cuts& cuts) const;
  /// Gives the edges and faces round the rims the capacitance and inductance of the singular field.
  void correct(Filling& filling) const;

 private:
  const YeeGrid& grid_;
  Bearings bearings_;
};

}  // namespace fieldfare::fdtd
