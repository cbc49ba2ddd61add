// Periodic axes, for every schedule alike. The grid is unrolled by a few ghost nodes at each end. They go stale from
// the outside at a node a step, and are copied afresh from the other end before that reaches the true nodes.
#pragma once

#include <vector>

#include "fieldfare/base/span.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"

namespace fieldfare::fdtd {

/// At each end of a periodic axis; also the most steps between copies.
inline constexpr int ghost_depth = 4;

inline int ghost_nodes(const Axis& axis) { return axis.periodic ? ghost_depth : 0; }
inline bool is_periodic(const Scheme& scheme) {
  return scheme.axes[0].periodic || scheme.axes[1].periodic || scheme.axes[2].periodic;
}

/// The scheme that is stepped: a periodic axis has the nodes of one period between its ghosts.
Scheme unroll(const Scheme& scheme);

/// From the nodes of an unrolled scheme to those of the one that it was made from.
class Unrolling {
 public:
  explicit Unrolling(const Scheme& unrolled);

  [[nodiscard]] Int3 given_shape() const;
  [[nodiscard]] Int3 to_given(Int3 node) const;
  /// Never a ghost.
  [[nodiscard]] Int3 from_given(Int3 node) const;

 private:
  Int3 shape_;
  Int3 periods_{};  ///< 0 if the axis is not periodic.
};

/// Places in a stepper's state.
struct GhostCopy {
  Index to;
  Index from;
};

/// For all numbers of all ghost nodes: fields, the sums of other axes' absorbers, and the states of circuits.
std::vector<GhostCopy> list_ghost_copies(const Scheme& unrolled, const Layout& layout, const Packing& packing);

template <class Real>
struct CopyGhosts {
  Span<const GhostCopy> copies;
  Real* state;

  FF_HD void operator()(Index item) const { state[copies[item].to] = state[copies[item].from]; }
};

}  // namespace fieldfare::fdtd
