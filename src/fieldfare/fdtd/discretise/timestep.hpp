#pragma once

#include "fieldfare/fdtd/discretise/fastest_cell.hpp"

namespace fieldfare::fdtd {

/// The least constants on any edge of a plane of nodes.
struct Least {
  Vec3 permittivity{1e300, 1e300, 1e300};
  Vec3 permeability{1e300, 1e300, 1e300};

  bool operator==(const Least&) const = default;
};

/// [axis][node along it]
using PlaneMinima = std::array<std::vector<Least>, 3>;

PlaneMinima plane_minima(const NodeMap<Substance>& substances);

/// The update is stable below this step, whatever the metal, loss and walls. Where the materials vary along one axis
/// at most and the walls are magnetic, it is the exact limit.
double stability_limit(const YeeGrid& grid, const PlaneMinima& minima);

/// The cell that limits the step most. Metal counts as metal, unless an element is to take its place.
FastestCell limiting_cell(const Model& model, const YeeGrid& grid, const Filling& filling, int threads);

/// The step that openEMS takes, by its default rule or its simple one.
double openems_timestep(const YeeGrid& grid, const NodeMap<Substance>& substances, const Conventions& conventions,
                        int threads);

/// By the model's rule and settings. Warns if the model asks for a step that may be unstable.
/// Afterwards no constant of the filling may fall, and only elements may take metal away.
double choose_timestep(const Model& model, const YeeGrid& grid, const Filling& filling, const PlaneMinima& minima,
                       int threads, std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
