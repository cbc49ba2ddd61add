#pragma once

#include <vector>

#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::testing {

struct RandomSchemeOptions {
  Int3 shape{};
  int thickest_layer = 8;
  bool magnetic = true;
  bool mur = true;
  int sites = 12;  ///< Of drives, and of probe terms. Few leave plain stretches; many reach every tile's edge.
  bool circuits = true;
  std::array<bool, 3> periodic{};
  bool views = false;  ///< And a wide probe. They stop the passes at uneven steps.
};

struct DrivenScheme {
  fdtd::Scheme scheme;
  std::vector<fdtd::Waveform> waveforms;
};

/// A stable scheme with everything in it: graded lines, a random kind of each wall, lossy and metal blocks, circuits,
/// delayed drives of both fields, and probes with Fourier sums.
DrivenScheme random_scheme(unsigned seed, const RandomSchemeOptions& options);

}  // namespace fieldfare::testing
