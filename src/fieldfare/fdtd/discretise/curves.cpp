#include "fieldfare/fdtd/discretise/curves.hpp"

#include "fieldfare/base/units.hpp"
#include "fieldfare/geometry/pierce.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// One segment of a line, clipped to the domain.
class Walk {
 public:
  Walk(const YeeGrid& grid, const Vec3& from, const Vec3& to, std::vector<Edge>& edges)
      : grid_(grid), from_(from), to_(to), way_(to - from), edges_(edges) {
    const Interval inside = common(pierce(grid.domain(), {from, way_}, grid.slack()), {0, 1});
    if (inside.from > inside.to) return;
    node_ = nearest(inside.from);
    last_ = nearest(inside.to);
  }

  void go_directly() {
    const auto cost = [&](const Int3& next) { return is_nearer(next) ? off_line(next) : HUGE_VAL; };
    while (node_ != last_) step(cost, grid_.slack());
  }

  void go_as_openems(double unit) {
    const auto drawn = [&](Vec3 point) {
      for (double& part : point) part = round_decimal(part / unit);
      return point;
    };
    const Vec3 start = drawn(from_);
    const Vec3 way = drawn(to_) - start;
    const auto distance = [&](const Int3& node) {
      const Vec3 point = drawn(place(node));
      const Vec3 gap = point - (start + dot(point - start, way) / dot(way, way) * way);
      return std::sqrt(dot(gap, gap));
    };
    const auto advances = [&](const Int3& next) { return along(next) > along(node_); };
    while (along(node_) < along(last_)) {
      if (!step([&](const Int3& next) { return advances(next) ? distance(next) : HUGE_VAL; })) break;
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

  /// Moves to the neighbour of the least finite cost, x first among those within `tie`. Returns whether there was one.
  template <class Cost>
  bool step(Cost cost, double tie = 0) {
    double least = HUGE_VAL;
    Edge best;
    for (int number = 0; number < 6; ++number) {
      Edge next{node_, number / 2};
      const int line = next.node[next.component] += number % 2 == 0 ? -1 : 1;
      if (line < grid_[next.component].first || line > grid_[next.component].last) continue;
      if (const double value = cost(next.node); value < least - tie) {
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
  Vec3 to_;
  Vec3 way_;
  std::vector<Edge>& edges_;
  Int3 node_{};
  Int3 last_{};
};

}  // namespace

std::vector<Edge> edges_along(const YeeGrid& grid, std::span<const Vec3> points) {
  std::vector<Edge> edges;
  for (std::size_t i = 1; i < points.size(); ++i) Walk(grid, points[i - 1], points[i], edges).go_directly();
  return edges;
}

std::vector<Edge> edges_as_openems(const YeeGrid& grid, std::span<const Vec3> points, double drawn_unit) {
  std::vector<Edge> edges;
  for (std::size_t i = 1; i < points.size(); ++i) Walk(grid, points[i - 1], points[i], edges).go_as_openems(drawn_unit);
  return edges;
}

}  // namespace fieldfare::fdtd
