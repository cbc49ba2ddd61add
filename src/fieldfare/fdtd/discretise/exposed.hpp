// The edges on the surfaces of conductors, each with the four faces around it.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

/// For each electric edge of a node, the number of the conductor that it lies in, or 0.
using Owner = std::array<std::uint32_t, 3>;
using Owners = NodeMap<Owner>;

/// A face beside a metal edge. Beyond a wall that is not metal, its mirror image stands in, or at a periodic wall the
/// face at the other end.
struct Flank {
  Edge face;
  int axis = 0;                ///< Along which it leads away from the edge.
  bool in_grid = false;        ///< Whether it is no image.
  bool open = false;           ///< Whether some edge of it is not metal, so that it carries a field.
  std::uint32_t opposite = 0;  ///< The owner of the edge across it.
  double depth = 0;            ///< From the edge to that one.
  double width = 0;            ///< The dual cell along its field, mirror image included.
};

/// Edges along x whose surroundings are alike.
struct ExposedRun {
  Edge first;
  int count = 1;
  std::uint32_t owner = 0;
  std::array<Flank, 4> flanks;  ///< Below and above along the next axis, then along the one after.

  [[nodiscard]] int open_flanks() const { return static_cast<int>(std::ranges::count_if(flanks, &Flank::open)); }
  /// Of the metal that each edge stands for, in its first or its second pair of flanks.
  [[nodiscard]] double metal_width(int pair) const;
  /// The width of all that metal, over the edge's cross-section.
  [[nodiscard]] double sheet_share() const {
    return (metal_width(0) + metal_width(1)) / (flanks[0].width * flanks[2].width);
  }
};

/// Visits the run as a whole, or else edge by edge.
template <class Visit>
void for_parts(const ExposedRun& whole, bool by_edges, Visit visit) {
  if (!by_edges) return visit(whole);
  ExposedRun run = whole;
  run.count = 1;
  for (int done = 0; done < whole.count; ++done, ++run.first.node[0]) {
    visit(run);
    for (Flank& flank : run.flanks) ++flank.face.node[0];
  }
}

struct Exposure {
  std::vector<ExposedRun> runs;  ///< In the order of their nodes.
  std::vector<double> volumes;   ///< Of the cells within each conductor.
};

/// Only of the conductors whose numbers are `wanted`.
Exposure find_exposed(const YeeGrid& grid, const Owners& owners, const std::vector<bool>& wanted, int threads);

/// A share for `count` edges along x.
struct ShareRun {
  Edge first;
  int count = 1;
  double share = 0;
};

/// Shares of one edge add up.
NodeMap<Shares> share_map(const Int3& shape, const std::vector<ShareRun>& runs, int threads);

}  // namespace fieldfare::fdtd
