// The conductors of a scene that have loss, walls included, and where their surfaces lie on the grid.
#pragma once

#include "fieldfare/fdtd/discretise/conductors.hpp"
#include "fieldfare/fdtd/discretise/crowding.hpp"

namespace fieldfare::fdtd {

struct LossyMetal {
  struct Conductor {
    std::optional<Skin> skin;  ///< Absent if it is perfect.
    Section section;
    bool solid = false;  ///< Then the depth under its surface follows from its volume.
    bool is_wall = false;
  };
  LossBand band;
  std::vector<Conductor> conductors;  ///< By owner: none, then the bodies of the scene, then the walls.
  Exposure exposure;
};

/// Absent if all metal is perfect.
std::optional<LossyMetal> find_lossy_metal(const Model& model, const YeeGrid& grid, const Scene& scene, int threads);

}  // namespace fieldfare::fdtd
