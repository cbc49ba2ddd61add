#pragma once

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// Gives the edges whose cells a curved or slanted material reaches into the constants that its true share and its
/// normal call for. `substances` are those of the scene's bodies. What lies in metal does not count.
void smooth_curved_surfaces(const Model& model, const YeeGrid& grid, const Scene& scene,
                            const std::vector<Substance>& substances, NodeMap<Substance>& map, int threads);

}  // namespace fieldfare::fdtd
