// The edges and faces of a grid that the surfaces of metal pass through.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "fieldfare/fdtd/stepping/scheme.hpp"

namespace fieldfare::fdtd {

/// Orders edges by plane, row, node and component.
constexpr std::uint64_t rank(const Edge& edge) {
  const auto [i, j, k] = edge.node;
  return ((std::uint64_t(k) << 20 | j) << 20 | i) << 3 | edge.component;
}

struct CutEdge {
  Edge edge;
  double open = 0;         ///< The share of its length that is not in metal. Above 1 beside a thin wall.
  std::uint32_t body = 0;  ///< In `Scene::bodies`.
};

struct CutFace {
  Edge edge;        ///< Magnetic.
  double open = 1;  ///< The share of its area that counts as not in metal.
  double wall = 0;  ///< The area of metal that it stands for, over its whole volume. Zero if it only lends area.
  std::uint32_t body = 0;
};

/// The entry for an edge, or null.
template <class Cut>
const Cut* find_cut(const std::vector<Cut>& by_rank, const Edge& edge) {
  const auto found = std::ranges::lower_bound(by_rank, rank(edge), {}, [](const Cut& cut) { return rank(cut.edge); });
  return found != by_rank.end() && rank(found->edge) == rank(edge) ? &*found : nullptr;
}

/// Both lists are in order of rank.
struct Cuts {
  std::vector<CutEdge> edges;
  std::vector<CutFace> faces;
  std::vector<bool> thin_bodies;  ///< Those that are staircases of faces, not cut cells. Empty if nothing is cut.

  [[nodiscard]] const CutFace* find(const Edge& face) const { return find_cut(faces, face); }
};

}  // namespace fieldfare::fdtd
