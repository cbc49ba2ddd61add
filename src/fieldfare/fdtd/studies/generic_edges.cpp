#include "fieldfare/fdtd/studies/generic_edges.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace fieldfare::fdtd {
namespace {

const Response& response_at(const Scheme& scheme, const Edge& edge) {
  const auto [i, j, k] = edge.node;
  const std::vector<Run>& row = scheme.media.rows[scheme.media.row_of[Index{k} * scheme.nodes(1) + j]];
  return scheme.media.media[std::ranges::upper_bound(row, i, {}, &Run::end)->medium][edge.component];
}

}  // namespace

std::vector<Term> generic_edges(const Scheme& scheme, int count, std::uint64_t seed) {
  constexpr int most_attempts = 1'000'000;
  constexpr double loss_of_a_conductor = 0.5;
  std::mt19937_64 random(seed);  // Its output is fixed by the standard, unlike that of the distributions.
  std::vector<Term> edges;
  for (int attempt = 0; attempt < most_attempts && std::ssize(edges) < count; ++attempt) {
    Edge edge{.component = electric(attempt % 3)};
    double over_volume = 1;  // Zero on a metal wall and beyond the last cell.
    for (int axis = 0; axis < 3; ++axis) {
      const Axis& along = scheme.axes[axis];
      const int first = along.absorbers[0].thickness();
      const int last = scheme.nodes(axis) - 1 - along.absorbers[1].thickness();
      const int node = edge.node[axis] = first + static_cast<int>(random() % std::max(last - first, 1));
      over_volume *= axis == edge.component ? along.over_cell[node] : along.over_dual[node];
    }
    const Response& response = response_at(scheme, edge);
    if (over_volume > 0 && response.gain > 0 && response.loss < loss_of_a_conductor) {
      edges.push_back({edge, std::sqrt(response.gain * over_volume)});
    }
  }
  return edges;
}

}  // namespace fieldfare::fdtd
