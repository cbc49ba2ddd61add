#include "fieldfare/fdtd/discretise/wires.hpp"

#include <cmath>
#include <map>

#include "fieldfare/fdtd/discretise/curves.hpp"
#include "fieldfare/geometry/vectors.hpp"

namespace fieldfare::fdtd {
namespace {

using namespace vectors;

/// The radius at which a correction would take all inductance from a face beside the edge. It is 0.96 of a cubic cell.
double largest_radius(const YeeGrid& grid, const Edge& edge) {
  const auto width = [&](int turns) {
    const int axis = next_axis(edge.component, turns);
    return full_width(grid[axis], edge.node[axis]);
  };
  constexpr double own_radius = 0.14037;  // Of a bare edge, in diagonals of its cell: exp(-Euler's constant) / 4.
  const double aspect = std::max(width(1), width(2)) / std::min(width(1), width(2));
  return own_radius * std::hypot(width(1), width(2)) * std::exp(2 * std::atan(aspect) / aspect);
}

struct Segment {
  Vec3 from{};
  Vec3 to{};
  double radius = 0;
  bool reversed = false;  ///< Against its drawing, whose direction decides which edges are shorted.
};

using Strand = std::vector<Segment>;

void reverse(Strand& strand) {
  std::ranges::reverse(strand);
  for (Segment& segment : strand) segment = {segment.to, segment.from, segment.radius, !segment.reversed};
}

/// Joins strands wherever just two ends have the same key.
template <class KeyOf>
std::vector<Strand> join(std::vector<Strand> strands, KeyOf key_of) {
  std::map<decltype(key_of(Vec3{})), std::vector<std::size_t>> ends;
  for (std::size_t i = 0; i < strands.size(); ++i) {
    for (const Vec3& end : {strands[i].front().from, strands[i].back().to}) ends[key_of(end)].push_back(i);
  }
  const auto take_next = [&](const Vec3& end) {
    const std::vector<std::size_t>& here = ends[key_of(end)];
    Strand next;
    if (here.size() == 2) next.swap(strands[here[strands[here[0]].empty() ? 1 : 0]]);
    if (!next.empty() && key_of(next.front().from) != key_of(end)) reverse(next);
    return next;
  };
  std::vector<Strand> joined;
  for (Strand& first : strands) {
    if (first.empty()) continue;
    Strand& whole = joined.emplace_back();
    whole.swap(first);
    for (int side = 0; side < 2; ++side, reverse(whole)) {
      for (Strand next; !(next = take_next(whole.back().to)).empty();)
        whole.insert(whole.end(), next.begin(), next.end());
    }
  }
  return joined;
}

Int3 nearest_node(const YeeGrid& grid, const Vec3& point) { return grid.nearest({point, point}).first; }

Vec3 place_of(const YeeGrid& grid, const Int3& node) {
  return {grid[0].lines[node[0]], grid[1].lines[node[1]], grid[2].lines[node[2]]};
}

/// A port or element of one column takes the radius of a wire that ends on it.
void add_gaps(const Model& model, const YeeGrid& grid, std::vector<Strand>& strands) {
  std::map<Int3, double> radii;
  for (const Strand& strand : strands) {
    radii[nearest_node(grid, strand.front().from)] = strand.front().radius;
    radii[nearest_node(grid, strand.back().to)] = strand.back().radius;
  }
  const auto add = [&](const Box& box, int axis) {
    const auto [first, last] = grid.nearest(box);
    const auto wire = radii.contains(first) ? radii.find(first) : radii.find(last);
    const auto is_wide = [&](int turns) { return first[next_axis(axis, turns)] != last[next_axis(axis, turns)]; };
    if (wire == radii.end() || first == last || is_wide(1) || is_wide(2)) return;
    Segment gap{0.5 * (box.from + box.to), 0.5 * (box.from + box.to), wire->second};
    gap.from[axis] = box.from[axis];
    gap.to[axis] = box.to[axis];
    strands.push_back({gap});
  };
  for (const Gap& gap : lumped_gaps(model)) add(gap.box, gap.direction.axis);
}

/// Follows a strand over the grid, and finds how far along it each node stands.
class Tracer {
 public:
  Tracer(const YeeGrid& grid, const Strand& strand, std::vector<Chain>& chains)
      : grid_(grid), strand_(strand), chains_(chains) {
    for (const Segment& segment : strand) starts_.push_back(starts_.back() + length(segment.to - segment.from));
  }

  void trace() {
    std::size_t last_count = 0;
    for (std::size_t number = 0; number < strand_.size(); ++number) {
      const auto& [from, to, radius, reversed] = strand_[number];
      std::vector<Edge> edges = edges_along(grid_, reversed ? std::array{to, from} : std::array{from, to});
      if (reversed) std::ranges::reverse(edges);
      // A corner between long sides stays where it is, or the wire would be shortened by cutting it.
      if (last_count > 1 && edges.size() > 1) stops_.back().fixed = starts_[number];
      for (const Edge& edge : edges) step(edge, number);
      last_count = edges.size();
    }
    finish();
  }

 private:
  struct Stop {
    Int3 node{};
    double along = 0;
    std::optional<double> fixed;
  };

  [[nodiscard]] double project(const Int3& node, std::size_t number) const {
    const Segment& segment = strand_[number];
    const double along =
        starts_[number] + dot(place_of(grid_, node) - segment.from, normalised(segment.to - segment.from));
    return std::clamp(along, starts_[number], starts_[number + 1]);
  }

  void step(const Edge& edge, std::size_t number) {
    std::array nodes{edge.node, edge.node};
    const bool upwards = strand_[number].to[edge.component] > strand_[number].from[edge.component];
    ++nodes[upwards ? 1 : 0][edge.component];
    if (!stops_.empty() && stops_.back().node != nodes[0]) finish();  // The wire has left the domain and come back.
    if (stops_.empty()) stops_.push_back({nodes[0], project(nodes[0], number)});
    stops_.push_back({nodes[1], project(nodes[1], number)});
  }

  /// The steps of a staircase project unevenly. Each node is drawn towards where its two edges would put it.
  void even_out() {
    const auto edge_length = [&](std::size_t i) {
      return length(place_of(grid_, stops_[i + 1].node) - place_of(grid_, stops_[i].node));
    };
    for (int pass = 0; pass < 6; ++pass) {
      const std::vector<Stop> before = stops_;
      for (std::size_t i = 1; i + 1 < stops_.size(); ++i) {
        const double share = edge_length(i - 1) / (edge_length(i - 1) + edge_length(i));
        const double even = std::lerp(before[i - 1].along, before[i + 1].along, share);
        stops_[i].along = before[i].fixed.value_or((before[i].along + even) / 2);
      }
    }
  }

  void finish() {
    if (stops_.empty()) return;
    const auto ends_at = [&](const Vec3& end, const Stop& stop) {
      return grid_.holds(end) && nearest_node(grid_, end) == stop.node;
    };
    if (ends_at(strand_.front().from, stops_.front())) stops_.front().along = 0;
    if (ends_at(strand_.back().to, stops_.back())) stops_.back().along = starts_.back();
    even_out();
    Chain& chain = chains_.emplace_back();
    for (const Stop& stop : stops_) {
      const auto number = std::upper_bound(starts_.begin() + 1, starts_.end() - 1, stop.along) - starts_.begin() - 1;
      const Segment& segment = strand_[number];
      const Vec3 point = segment.from + (stop.along - starts_[number]) * normalised(segment.to - segment.from);
      chain.push_back({stop.node, place_of(grid_, stop.node), point, segment.radius});
    }
    stops_.clear();
  }

  const YeeGrid& grid_;
  const Strand& strand_;
  std::vector<Chain>& chains_;
  std::vector<double> starts_{0};  ///< The length of wire before each segment, and in all.
  std::vector<Stop> stops_;
};

}  // namespace

std::optional<Wire> as_wire(const Geometry& geometry) {
  if (const auto* carved = std::get_if<Composite>(&geometry)) {
    const bool in_place = carved->map.matrix == Affine{}.matrix && carved->map.offset == Vec3{};
    return in_place && carved->parts.size() == 1 ? as_wire(carved->parts[0]) : std::nullopt;
  }
  if (const auto* wire = std::get_if<Wire>(&geometry)) return *wire;
  const auto* cylinder = std::get_if<Cylinder>(&geometry);
  if (cylinder == nullptr || length(cylinder->to - cylinder->from) < cylinder->radius) return std::nullopt;
  return Wire{{cylinder->from, cylinder->to}, cylinder->radius};
}

bool is_thin_wire(const Geometry& geometry, const YeeGrid& grid) {
  constexpr double thickest = 0.7;  // Beyond this the correction would cost much of the timestep.
  const std::optional<Wire> wire = as_wire(geometry);
  if (!wire || wire->radius <= 0 || wire->points.empty()) return false;
  std::vector<Edge> edges = edges_along(grid, wire->points);
  if (edges.empty()) edges = {{nearest_node(grid, wire->points[0]), 0}, {nearest_node(grid, wire->points[0]), 1}};
  double thin_less_thick = 0;
  for (const Edge& edge : edges)
    thin_less_thick += (wire->radius <= thickest * largest_radius(grid, edge) ? 1 : -1) * grid.length(edge);
  return thin_less_thick > 0;
}

std::vector<Chain> chain_wires(const Model& model, const YeeGrid& grid, const Scene& scene) {
  std::vector<Strand> strands;
  for (const Body& body : scene.bodies) {
    if (!body.thin_wire) continue;
    const Wire wire = *as_wire(body.geometry);
    Strand strand;
    for (std::size_t i = 1; i < wire.points.size(); ++i) {
      if (wire.points[i - 1] != wire.points[i]) strand.push_back({wire.points[i - 1], wire.points[i], wire.radius});
    }
    if (!strand.empty()) strands.push_back(std::move(strand));
  }
  // Pieces shorter than a cell share their nodes, so the true ends are matched first.
  strands = join(std::move(strands), [&](Vec3 point) {
    for (double& part : point) part = std::round(part / grid.nudge());
    return point;
  });
  add_gaps(model, grid, strands);
  std::vector<Chain> chains;
  for (const Strand& strand : join(std::move(strands), [&](const Vec3& point) { return nearest_node(grid, point); }))
    Tracer(grid, strand, chains).trace();
  return chains;
}

}  // namespace fieldfare::fdtd
