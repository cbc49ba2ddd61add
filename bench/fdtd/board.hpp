#pragma once

#include "fieldfare/model/model.hpp"

namespace fieldfare::bench {

enum class Feature {
  none,
  far_field,  ///< Both fields on a box three cells inside the absorbers, at 20 frequencies.
  sheets,     ///< All metal is copper foil.
  one_pole,   ///< A Debye substrate that fills a tenth of the cells.
  two_poles,
  plane_wave,  ///< Oblique, in the far field's box. It never ends.
};

/// A probe-fed patch on a lossy substrate, on a graded grid of any shape from 25 lines an axis.
struct Board {
  Int3 lines{};
  WallKind walls = WallKind::open;  ///< Open walls take 8 of the cells.
  int parts = 0;                    ///< Traces, pads and vias strewn over the substrate.
  Feature feature = Feature::none;

  [[nodiscard]] double cells() const { return static_cast<double>(lines[0]) * lines[1] * lines[2]; }
  auto operator<=>(const Board&) const = default;
};

/// The centre of the pulse's band, and its half width. With the board's timestep, probes are sampled every 5 steps.
inline constexpr double pulse_frequency = 12e9;

/// The board with openEMS's conventions, so that both programs can run the same model. Beside the port, a source and
/// a probe lie near two opposite corners: even a short run then takes waves through all six walls.
/// A board with parts ends with a probe along the last of them, a via beside the port.
Model board_model(const Board& board, Index steps);

}  // namespace fieldfare::bench
