#include "fieldfare/fdtd/studies/generic_edges.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "fieldfare/fdtd/discretise/response.hpp"

namespace fieldfare::fdtd {

std::vector<Term> generic_edges(const Scheme& scheme, const NodeBox& nodes, int count, std::uint64_t seed) {
  constexpr int most_attempts = 1'000'000;
  constexpr double loss_of_a_conductor = 0.5;
  std::mt19937_64 random(seed);  // Its output is fixed by the standard, unlike that of the distributions.
  std::vector<Term> edges;
  for (int attempt = 0; attempt < most_attempts && std::ssize(edges) < count; ++attempt) {
    Edge edge{.component = electric(attempt % 3)};
    double over_volume = 1;  // Zero on a metal wall and beyond the last cell.
    for (int axis = 0; axis < 3; ++axis) {
      const Axis& along = scheme.axes[axis];
      const int first = nodes.first[axis];
      const int last = nodes.last[axis];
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
