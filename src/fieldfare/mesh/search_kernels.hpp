// Which cell a point is in. Consecutive cells lie together, so boxes round runs of them form a tree without any
// sorting.
#pragma once

#include "fieldfare/mesh/cell_map.hpp"
#include "fieldfare/mesh/locate.hpp"

namespace fieldfare::mesh {

/// How far outside a cell a point may be and still count, as a weight. A cell's curved face misses the true surface.
inline constexpr double straight_slack = 1e-4, curved_slack = 0.05;

FF_HD Frame corner_frame(const TopologyView& mesh, Index cell) {
  const Int4 v = mesh.cell_vertices[cell];
  return straight_frame(mesh.vertices[v[0]], mesh.vertices[v[1]], mesh.vertices[v[2]], mesh.vertices[v[3]]);
}

struct Extent {
  Vec3 low, high;

  FF_HD void include(const Extent& other) {
    FF_ALWAYS_UNROLL for (int axis = 0; axis < 3; ++axis) {
      low[axis] = least(low[axis], other.low[axis]);
      high[axis] = most(high[axis], other.high[axis]);
    }
  }

  FF_HD void include(const Vec3& point) { include(Extent{point, point}); }

  FF_HD void widen(double share) {
    const Vec3 size = difference(high, low);
    add_scaled(low, -share, size);
    add_scaled(high, share, size);
  }

  FF_HD bool holds(const Vec3& point) const {
    const Vec3 under = difference(low, point), over = difference(point, high);
    return most(most(most(under[0], over[0]), most(under[1], over[1])), most(under[2], over[2])) <= 0;
  }
};

/// Leaves room for the slack, and for a curved cell to bulge between its nodes.
FF_HD Extent extent_of(const TopologyView& mesh, Index cell) {
  const Int4 v = mesh.cell_vertices[cell];
  Extent extent{mesh.vertices[v[0]], mesh.vertices[v[0]]};
  FF_ALWAYS_UNROLL for (int corner = 1; corner < 4; ++corner) extent.include(mesh.vertices[v[corner]]);
  const Vec3* nodes = mesh.nodes_if_curved(cell);
  for (int node = 4; nodes != nullptr && node < nodes_of_order(mesh.order); ++node) extent.include(nodes[node]);
  extent.widen(nodes == nullptr ? 3 * straight_slack : 0.25);
  return extent;
}

struct CellTree {
  static constexpr int fan = 8;
  static constexpr int most_levels = 11;

  TopologyView mesh;
  CurvedMap map;
  Span<Extent> boxes;
  int levels = 0;
  std::array<int, most_levels + 1> level_starts{};  ///< From the leaves up to the root.

  FF_HD int count(int level) const { return level_starts[level + 1] - level_starts[level]; }

  FF_HD Vec3 point_at(Index cell, const Barycentric& weights) const {
    if (const Vec3* nodes = mesh.nodes_if_curved(cell)) return map.frame(nodes, weights).point;
    Frame frame = corner_frame(mesh, cell);
    for (int j = 0; j < 3; ++j) add_scaled(frame.point, weights[j + 1], frame.tangents[j]);
    return frame.point;
  }

  /// Some are negative if the point is outside.
  FF_HD Barycentric weights_of(Index cell, const Vec3& point) const {
    const Vec3* nodes = mesh.nodes_if_curved(cell);
    if (nodes == nullptr) {
      const Frame frame = corner_frame(mesh, cell);
      return completed(frame.solve(difference(point, frame.point)));
    }
    // Newton's method, with steps short enough to stay where the map is one to one.
    Vec3 guess{0.25, 0.25, 0.25};
    FF_ROLLED for (int iteration = 0; iteration < 16 && least_weight(completed(guess)) > -0.6; ++iteration) {
      const Frame frame = map.frame(nodes, completed(guess));
      const Vec3 step = frame.solve(difference(point, frame.point));
      add_scaled(guess, 1 / most(1, 2 * largest_part(step)), step);
      if (largest_part(step) < 1e-7) return completed(guess);
    }
    return {-1, -1, -1, 4};
  }

  /// The cell that the point is deepest in, or misses least; `none` if it is beyond the slack of all.
  FF_HD Place nearest(const Vec3& point, int ignored_cell) const {
    Place best{none, {-1, -1, -1, 4}};
    int level = levels - 1, box = 0;
    while (true) {
      if (boxes[level_starts[level] + box].holds(point)) {
        if (level > 0) {
          --level;
          box *= fan;
          continue;
        }
        improve(best, box, point, ignored_cell);
        if (least_weight(best.weights) >= 0) return best;
      }
      for (; (box + 1) % fan == 0 || box + 1 == count(level); box /= fan) {
        if (++level == levels) return best;
      }
      ++box;
    }
  }

 private:
  FF_HD static Barycentric completed(const Vec3& w) { return {1 - w[0] - w[1] - w[2], w[0], w[1], w[2]}; }

  FF_HD void improve(Place& best, int leaf, const Vec3& point, int ignored_cell) const {
    const int end = smaller((leaf + 1) * fan, static_cast<int>(mesh.cell_vertices.size()));
    for (int cell = leaf * fan; cell < end; ++cell) {
      if (cell == ignored_cell || !extent_of(mesh, cell).holds(point)) continue;
      const Barycentric weights = weights_of(cell, point);
      const double slack = mesh.nodes_if_curved(cell) == nullptr ? straight_slack : curved_slack;
      if (least_weight(weights) > most(-slack, least_weight(best.weights))) best = {cell, weights};
    }
  }
};

struct BoundLevel {
  CellTree tree;
  int level;

  FF_HD Extent child(int i) const {
    return level == 0 ? extent_of(tree.mesh, i) : tree.boxes[tree.level_starts[level - 1] + i];
  }

  FF_HD void operator()(Index box) const {
    const int first = static_cast<int>(box) * CellTree::fan;
    const int children = level == 0 ? static_cast<int>(tree.mesh.cell_vertices.size()) : tree.count(level - 1);
    Extent extent = child(first);
    for (int i = first + 1; i < smaller(first + CellTree::fan, children); ++i) extent.include(child(i));
    tree.boxes[tree.level_starts[level] + box] = extent;
  }
};

/// Calls `visit(place)` for each cell that has all the vertices to which `found` gives weight.
template <class Visit>
FF_HD void for_touching(const TopologyView& mesh, const Place& found, const Visit& visit) {
  if (found.cell == none) return;
  const Int4 own = mesh.cell_vertices[found.cell];
  int anchor = 0;
  while (found.weights[anchor] == 0) ++anchor;
  for (int i = mesh.star_starts[own[anchor]]; i < mesh.star_starts[own[anchor] + 1]; ++i) {
    Place place{mesh.star_cells[i]};
    const Int4 theirs = mesh.cell_vertices[place.cell];
    int missing = 0;
    for (int corner = 0; corner < 4; ++corner) {
      if (found.weights[corner] == 0) continue;
      ++missing;
      for (int other = 0; other < 4; ++other) {
        if (theirs[other] != own[corner]) continue;
        place.weights[other] = found.weights[corner];
        --missing;
      }
    }
    if (missing == 0) visit(place);
  }
}

struct FindPoints {
  CellTree tree;
  Span<const Vec3> points;
  Span<Place> found;
  Span<Index> counts;

  FF_HD void operator()(Index i) const {
    // A point that was typed with six digits still lands on its face, edge or vertex.
    constexpr double negligible = 1e-6;
    Place place = tree.nearest(points[i], none);
    double sum = 0;
    for (double& weight : place.weights) {
      if (weight < negligible) weight = 0;
      sum += weight;
    }
    for (double& weight : place.weights) weight /= sum;
    found[i] = place;
    counts[i] = 0;
    for_touching(tree.mesh, place, [&](const Place&) { ++counts[i]; });
  }
};

struct ListTouching {
  TopologyView mesh;
  Span<const Place> found;
  Span<const Index> starts;
  Span<Place> places;

  FF_HD void operator()(Index i) const {
    Index next = starts[i];
    for_touching(mesh, found[i], [&](const Place& place) { places[next++] = place; });
  }
};

/// A tree with its memory.
class CellSearch {
 public:
  CellSearch(Stream& stream, const TopologyView& mesh);

  [[nodiscard]] const CellTree& tree() const { return tree_; }

 private:
  Buffer<Extent> boxes_;
  CellTree tree_;
};

}  // namespace fieldfare::mesh
