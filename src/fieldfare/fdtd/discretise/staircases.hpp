// A thin wall that lies across no axis is a staircase of faces, whose area is larger than the true one.
#pragma once

#include <map>
#include <set>

#include "fieldfare/fdtd/discretise/cuts.hpp"
#include "fieldfare/fdtd/discretise/exposed.hpp"

namespace fieldfare::fdtd {

/// Reads the slope of each wall from the steps nearby, so that it serves any shape.
class Staircases {
 public:
  Staircases(const YeeGrid& grid, const Exposure& exposure, const Cuts& cuts);

  /// Whether the run lies on one.
  [[nodiscard]] bool holds(const ExposedRun& run) const;

  /// The true area near the run's first edge, over that of the faces which contain this axis. Those alone carry the
  /// current or the magnetic field along it.
  [[nodiscard]] double area_share(const ExposedRun& run, int axis) const;
  /// Whether the run's first edge is within two cells of the wall's rim.
  [[nodiscard]] bool is_near_rim(const ExposedRun& run) const { return near_rims_.contains(place_of(run, 1)); }

 private:
  using Place = std::array<int, 4>;  ///< An owner, and a cube of nodes.

  static Place place_of(const ExposedRun& run, int cube);
  void mark_rim(const ExposedRun& run);

  const Cuts& cuts_;
  std::map<Place, Vec3> faces_;  ///< Around each cube, the area of those normal to each axis.
  std::set<Place> near_rims_;
};

}  // namespace fieldfare::fdtd
