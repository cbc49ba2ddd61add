#include "fieldfare/fdtd/discretise/curves.hpp"

#include "fieldfare/geometry/pierce.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// One segment of a line, clipped to the domain.
class Walk {
 public:
  Walk(const YeeGrid& grid, const Vec3& from, const Vec3& to, std::vector<Edge>& edges)
      : grid_(grid), from_(from), way_(to - from), edges_(edges) {
    const Interval inside = common(pierce(grid.domain(), {from, way_}, grid.slack()), {0, 1});
    if (inside.from > inside.to) return;
    node_ = nearest(inside.from);
    last_ = nearest(inside.to);
  }

  void go_directly() {
    while (node_ != last_) step([&](const Int3& next) { return is_nearer(next) ? off_line(next) : HUGE_VAL; });
  }

  void go_as_openems() {
    const auto advances = [&](const Int3& next) { return along(next) > along(node_); };
    while (along(node_) < along(last_)) {
      if (!step([&](const Int3& next) { return advances(next) ? off_line(next) : HUGE_VAL; })) break;
    }
    while (node_ != last_) step([&](const Int3& next) { return is_nearer(next) ? 0 : HUGE_VAL; });
  }

 private:
  [[nodiscard]] Int3 nearest(double share) const {
    const Vec3 point = from_ + share * way_;
    return grid_.nearest({point, point}).first;
  }

  [[nodiscard]] Vec3 place(const Int3& node) const {
    return {grid_[0].lines[node[0]], grid_[1].lines[node[1]], grid_[2].lines[node[2]]};
  }

  [[nodiscard]] double along(const Int3& node) const { return dot(place(node) - from_, way_) / dot(way_, way_); }
  [[nodiscard]] double off_line(const Int3& node) const { return length(cross(place(node) - from_, normalised(way_))); }

  [[nodiscard]] bool is_nearer(const Int3& next) const {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      return std::abs(next[axis] - last_[axis]) < std::abs(node_[axis] - last_[axis]);
    });
  }

  /// Moves to the neighbour of the least finite cost, x first on a tie. Returns whether there was one.
  template <class Cost>
  bool step(Cost cost) {
    double least = HUGE_VAL;
    Edge best;
    for (int number = 0; number < 6; ++number) {
      Edge next{node_, number / 2};
      const int line = next.node[next.component] += number % 2 == 0 ? -1 : 1;
      if (line < grid_[next.component].first || line > grid_[next.component].last) continue;
      if (const double value = cost(next.node); value < least - grid_.slack()) {
        least = value;
        best = next;
      }
    }
    if (least == HUGE_VAL) return false;
    edges_.push_back({std::min(node_, best.node), best.component});
    node_ = best.node;
    return true;
  }

  const YeeGrid& grid_;
  Vec3 from_;
  Vec3 way_;
  std::vector<Edge>& edges_;
  Int3 node_{};
  Int3 last_{};
};

}  // namespace

std::vector<Edge> edges_along(const YeeGrid& grid, std::span<const Vec3> points, Route route) {
  std::vector<Edge> edges;
  for (std::size_t i = 1; i < points.size(); ++i) {
    Walk walk(grid, points[i - 1], points[i], edges);
    route == Route::direct ? walk.go_directly() : walk.go_as_openems();
  }
  return edges;
}

}  // namespace fieldfare::fdtd
