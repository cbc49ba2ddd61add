#include "fieldfare/fdtd/discretise/curves.hpp"

#include "fieldfare/geometry/pierce.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

void follow(const YeeGrid& grid, const Vec3& from, const Vec3& to, std::vector<Edge>& edges) {
  const Interval inside = common(pierce(grid.domain(), {from, to - from}, grid.slack()), {0, 1});
  if (inside.from > inside.to) return;
  const auto nearest = [&](double share) {
    const Vec3 point = from + share * (to - from);
    return grid.nearest({point, point}).first;
  };
  const auto place = [&](const Int3& node) {
    return Vec3{grid[0].lines[node[0]], grid[1].lines[node[1]], grid[2].lines[node[2]]};
  };
  const Int3 last = nearest(inside.to);
  for (Int3 node = nearest(inside.from); node != last;) {
    const Vec3 way = normalised(to - from);
    double least = HUGE_VAL;
    Int3 best{};
    int along = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (node[axis] == last[axis]) continue;
      Int3 next = node;
      next[axis] += last[axis] > node[axis] ? 1 : -1;
      const double distance = length(cross(place(next) - from, way));
      if (distance >= least - grid.slack()) continue;
      least = distance;
      best = next;
      along = axis;
    }
    edges.push_back({std::min(node, best), electric(along)});
    node = best;
  }
}

}  // namespace

std::vector<Edge> edges_along(const YeeGrid& grid, std::span<const Vec3> points) {
  std::vector<Edge> edges;
  for (std::size_t i = 1; i < points.size(); ++i) follow(grid, points[i - 1], points[i], edges);
  return edges;
}

}  // namespace fieldfare::fdtd
