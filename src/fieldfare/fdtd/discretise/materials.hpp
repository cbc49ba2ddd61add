// The materials of a scene, averaged onto the edges of a grid. Metal plays no part here.
#pragma once

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// Permittivity and conductivity are means over the four cells around an edge, permeability and magnetic conductivity
/// harmonic means over the two along it. Our own models are averaged more finely at curved surfaces: see
/// smoothing.hpp. Warns of volumes that no sample meets.
NodeMap<Substance> fill_materials(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                                  std::vector<Warning>& warnings);

/// The share by which a small change of one material counts on each edge: in `conductivity` for its permittivity, and
/// in `magnetic_conductivity` for its permeability.
NodeMap<Substance> weigh_material(const Model& model, const YeeGrid& grid, const Scene& scene, const Material& material,
                                  int threads);

struct SampledMaterials {
  std::vector<Substance> substances;
  std::vector<std::uint32_t> numbers;  ///< Of the substance at each point.
};

/// On a small lattice, as [z][y][x].
SampledMaterials sample_materials(const Model& model, const Scene& scene,
                                  const std::array<std::vector<double>, 3>& points, double slack);

}  // namespace fieldfare::fdtd
