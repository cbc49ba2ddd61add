// Which part of a wave port's box is its guide, and which conductors bound it.
#pragma once

#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/ports/port_plane.hpp"

namespace fieldfare::fdtd {

/// An edge counts as a conductor if it conducts this many times the displacement current of vacuum.
inline constexpr double conductor_loss = 1e4;

struct Conductor {
  Spot first{};  ///< With `last`, the spots that it spans.
  Spot last{};
  bool drawn = false;   ///< Some of it is the model's own metal.
  bool on_rim = false;  ///< Some of it is the rim of the box, which the mode solver takes for metal.
};

/// The vectors run over the numbers of the plane's spots.
struct Guide {
  Layer layer;                            ///< Where it is read from.
  std::vector<bool> cells;                ///< Those that hold its field.
  std::vector<std::array<bool, 2>> rims;  ///< The edges at which the box cuts the guide short.
  std::vector<int> conductor_at;          ///< In `conductors`, or -1.
  std::vector<Conductor> conductors;
  bool open = false;    ///< It has such a rim even on the port's own plane.
  bool walled = false;  ///< The whole box is bounded by conductors or walls.
};

/// Whether the edge is held at zero.
bool is_shorted(const Scheme& scheme, const Edge& edge);
/// Whether it is that, or a conductor at the frequency.
bool acts_as_metal(const Scheme& scheme, const Edge& edge, double frequency);

/// Metal may part a box into several spaces, such as the inside of a coaxial line and what lies around it. The guide
/// is the one with a signal conductor of its own, or else the one that is enclosed. Throws InputError if there is none,
/// or two alike.
Guide find_guide(const PortPlane& plane, const Discretisation& discretisation, double top_frequency);

}  // namespace fieldfare::fdtd
