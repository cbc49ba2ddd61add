// Schedules treat the three axes very differently, but the equations stay the same when the axes change places
// cyclically. So a scheme is stepped in whichever of its three orientations is cheapest.
#pragma once

#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// What becomes of an axis: after one turn, y is called x. A negative count turns back.
constexpr int turned_axis(int axis, int turns) { return (axis - turns + 3) % 3; }

template <class T>
std::array<T, 3> turn(std::array<T, 3> by_axis, int turns) {
  std::array<T, 3> turned;
  for (int axis = 0; axis < 3; ++axis) turned[turned_axis(axis, turns)] = std::move(by_axis[axis]);
  return turned;
}

Edge turn(const Edge& edge, int turns);

/// A stepper of the turned scheme gives views, snapshots and peaks as one of the given scheme would.
Scheme turn(const Scheme& scheme, int turns);

/// The block of nodes that a schedule steps as one. It costs as much when partly empty, and more when any of its nodes
/// has a circuit, a magnetic medium or a drive, or is recorded for a view.
struct Grain {
  Int3 size;
  Int3 overhead;    ///< Of going along an axis once, in nodes.
  double dear = 3;  ///< What such a node adds, in the time of a plain grain.
};

int choose_turns(const Scheme& scheme, const Grain& grain);

}  // namespace fieldfare::fdtd
