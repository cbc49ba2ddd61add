// Each conductor shorts the edges whose midpoints lie in what later shapes of other materials leave of it. Then the
// scene's cuts open or short the edges at curved surfaces, and wires short the edges along their centre lines.
//
// In our models that remainder keeps its surface. A midpoint counts if a point just beside it, within the conductor,
// is not cut away. So a substrate drawn against a trace leaves the trace whole, and a bore drawn flush with the ends
// of a block leaves no membrane.
#include "fieldfare/fdtd/discretise/metal.hpp"

#include <atomic>
#include <format>
#include <set>

#include "fieldfare/fdtd/discretise/canvas.hpp"
#include "fieldfare/fdtd/discretise/curves.hpp"
#include "fieldfare/fdtd/discretise/remainders.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"

namespace fieldfare::fdtd {
namespace {

/// Finds the edges of one plane that lie in a body.
class EdgeFinder {
 public:
  EdgeFinder(const YeeGrid& grid, bool strict) : slack_(grid.slack()), reach_(2 * grid.nudge()), strict_(strict) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {-1, 0, 1}) {
        positions_[axis][0][side + 1] = grid[axis].positions(false, side * grid.nudge());
        positions_[axis][1][side + 1] = grid[axis].positions(true, side * grid.nudge());
      }
    }
  }

  [[nodiscard]] Cover shorted(const Remainder& conductor, int component, int k) const {
    const Piece& whole = conductor.whole;
    if (conductor.is_line || (strict_ && whole.is_flat(component))) return {};
    if (!strict_ || conductor.cutters.empty()) return remainder(conductor, component, k, {});
    const int p = next_axis(component);
    const int q = next_axis(component, 2);
    std::vector<Stretch> stretches;
    Int3 side{};
    for (side[p] = whole.is_flat(p) ? 0 : -1; side[p] <= 1; side[p] += 2) {
      for (side[q] = whole.is_flat(q) ? 0 : -1; side[q] <= 1; side[q] += 2) {
        const Cover part = remainder(conductor, component, k, side);
        stretches.insert(stretches.end(), part.begin(), part.end());
      }
    }
    return unite(std::move(stretches));
  }

  /// The edges whose midpoints, moved by a nudge to the given side, lie in the piece.
  [[nodiscard]] Cover inside(const Piece& piece, int component, int k, const Int3& side = {}) const {
    const auto along = [&](int axis) -> const auto& {
      return positions_[axis][is_staggered(component, axis)][side[axis] + 1];
    };
    const double z = along(2)[k];
    return piece.reaches(2, z, reach_) ? cover(*piece.geometry, along(0), along(1), z, slack_) : Cover{};
  }

 private:
  [[nodiscard]] Cover remainder(const Remainder& conductor, int component, int k, const Int3& side) const {
    Cover whole = inside(conductor.whole, component, k, side);
    if (whole.empty() || conductor.cutters.empty()) return whole;
    std::vector<Stretch> holes;
    for (const Piece& cutter : conductor.cutters) {
      Int3 under = side;
      Int3 over = side;
      for (int axis = 0; axis < 3 && strict_; ++axis) {
        if (!conductor.must_cross(cutter, axis)) continue;
        under[axis] = -1;
        over[axis] = 1;
      }
      Cover hole = inside(cutter, component, k, under);
      if (under != over) hole = intersect(hole, inside(cutter, component, k, over));
      holes.insert(holes.end(), hole.begin(), hole.end());
    }
    return subtract(whole, unite(std::move(holes)));
  }

  std::array<std::array<std::array<std::vector<double>, 3>, 2>, 3> positions_;  ///< [axis][in middles][side]
  double slack_;
  double reach_;
  bool strict_;
};

template <std::size_t Components>
MetalMask mask_of(const std::array<std::uint32_t, Components>& labels) {
  MetalMask mask = 0;
  for (std::size_t part = 0; part < Components; ++part)
    mask |= labels[part] != 0 ? metal_bit(static_cast<int>(part)) : 0;
  return mask;
}

/// Labels each metal edge with 1 + the number of its body, or with 1 if they need not be told apart.
class MetalPainter {
 public:
  MetalPainter(const Model& model, const YeeGrid& grid, const Scene& scene)
      : grid_(grid),
        strict_(model.time_domain.conventions.strict_conductors),
        drawn_unit_(model.metres_per_unit),
        conductors_(find_remainders(scene, strict_)),
        finder_(grid, strict_),
        marks_(grid[2].nodes()),
        met_(scene.bodies.size()) {
    for (const CutEdge& cut : scene.cuts.edges) {
      marks_[cut.edge.node[2]].push_back({cut.edge, cut.open > 0 ? 0 : cut.body + 1});
      if (cut.open == 0) met_[cut.body] = true;
    }
    for (const Remainder& conductor : conductors_) add_centre_line(conductor);
  }

  template <class Value>
  NodeMap<Value> paint(Value (*value_of)(const std::array<std::uint32_t, 3>&), std::uint32_t top_label, int threads) {
    return NodeMap<Value>::from_planes(grid_.shape(), threads, [&](int k) {
      Canvas<3> canvas(grid_.shape());
      for (const Remainder& conductor : conductors_) {
        for (int component = 0; component < 3; ++component) {
          for (const Stretch& stretch : finder_.shorted(conductor, component, k)) {
            canvas.draw(component, stretch, std::min(conductor.body + 1, top_label));
            met_[conductor.body].store(true, std::memory_order_relaxed);
          }
        }
      }
      for (const auto& [edge, label] : marks_[k]) {
        canvas.draw(edge.component, {edge.node[1], edge.node[0], edge.node[0] + 1}, std::min(label, top_label));
      }
      return canvas.finish(value_of);
    });
  }

  [[nodiscard]] const std::vector<Remainder>& conductors() const { return conductors_; }
  /// After painting: whether the body has an edge.
  [[nodiscard]] bool is_met(std::uint32_t body) const { return met_[body]; }

 private:
  /// This keeps a slender rod in one piece. In other tools' models nothing can cut it.
  void add_centre_line(const Remainder& conductor) {
    const std::vector<Vec3> points = centre_line(conductor);
    const auto is_cut = [&](const Edge& edge) {
      const Vec3 centre = grid_.centre(edge);
      return strict_ && std::ranges::any_of(conductor.cutters, [&](const Piece& cutter) {
               return overlap(cutter.bounds, {centre, centre}) && holds_within(cutter, centre);
             });
    };
    for (const Edge& edge : strict_ ? edges_along(grid_, points) : edges_as_openems(grid_, points, drawn_unit_)) {
      if (is_cut(edge)) continue;
      mark_through_absorbers(edge, conductor.body + 1);
      met_[conductor.body] = true;
    }
    // One of many short pieces of a longer wire may fall on a single node.
    if (conductor.is_line && overlap(conductor.whole.bounds, grid_.domain()) && is_joined(conductor, points))
      met_[conductor.body] = true;
  }

  [[nodiscard]] bool is_joined(const Remainder& conductor, const std::vector<Vec3>& points) const {
    if (met_[conductor.body]) return true;
    const Box end{points.front(), points.front()};
    return std::ranges::any_of(conductors_, [&](const Remainder& other) {
      return &other != &conductor && other.is_line && overlap(other.whole.bounds, end);
    });
  }

  /// A wire that lies on the face of a body is not cut by it.
  [[nodiscard]] bool holds_within(const Piece& cutter, const Vec3& point) const {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {-1, 1}) {
        Vec3 beside = point;
        beside[axis] += side * grid_.nudge();
        if (!holds(*cutter.geometry, beside, grid_.slack())) return false;
      }
    }
    return true;
  }

  void mark_through_absorbers(Edge edge, std::uint32_t label) {
    const YeeAxis& along = grid_[edge.component];
    int& node = edge.node[edge.component];
    const int last = node + 1 == along.last ? along.nodes() - 2 : node;
    for (node = node == along.first ? 0 : node; node <= last; ++node) marks_[edge.node[2]].emplace_back(edge, label);
  }

  [[nodiscard]] std::vector<Vec3> centre_line(const Remainder& conductor) const {
    const auto is_slender = [&](double radius) {
      return conductor.is_line || radius < cell_range(grid_, conductor.whole.bounds)[0];
    };
    const auto* wire = std::get_if<Wire>(conductor.whole.geometry);
    if (wire != nullptr && (strict_ ? is_slender(wire->radius) : conductor.is_line)) return wire->points;
    const auto* rod = std::get_if<Cylinder>(conductor.whole.geometry);
    if (rod != nullptr && strict_ && (conductor.is_line || (conductor.whole.is_volume() && is_slender(rod->radius))))
      return {rod->from, rod->to};
    return {};
  }

  const YeeGrid& grid_;
  bool strict_;
  double drawn_unit_;
  std::vector<Remainder> conductors_;
  EdgeFinder finder_;
  std::vector<std::vector<std::pair<Edge, std::uint32_t>>> marks_;  ///< Labels of single edges, by plane.
  std::vector<std::atomic<bool>> met_;
};

/// A sheet that is no conductor acts only by cutting one that is, and for that it must hold the middle of a cell.
bool cuts_nothing(const Body& body, const YeeGrid& grid, const std::vector<Remainder>& conductors) {
  for (int axis = 0; axis < 3; ++axis) {
    const int first = grid[axis].nearest(body.bounds.from[axis]);
    if (!body.is_flat(axis) && first == grid[axis].nearest(body.bounds.to[axis])) return true;
  }
  return std::ranges::none_of(conductors, [&](const Remainder& conductor) {
    return std::ranges::contains(conductor.cutters, &body.geometry, &Piece::geometry);
  });
}

/// A plate between two lines would short only the edges that pierce it, and they do not join up.
bool lies_between_lines(const Body& body, const YeeGrid& grid) {
  const auto extent = [&](int axis) { return body.bounds.to[axis] - body.bounds.from[axis]; };
  for (int axis = 0; axis < 3; ++axis) {
    const double line = grid[axis].lines[grid[axis].nearest(body.bounds.from[axis] + extent(axis) / 2)];
    const bool holds_line =
        line >= body.bounds.from[axis] - grid.slack() && line <= body.bounds.to[axis] + grid.slack();
    if (!holds_line && extent(axis) < std::max(extent(next_axis(axis)), extent(next_axis(axis, 2)))) return true;
  }
  return false;
}

bool lies_within(const Box& box, const YeeGrid& grid) { return grid.holds(box.from) && grid.holds(box.to); }

void report_lost(const Model& model, const YeeGrid& grid, const Body& body, bool is_cut,
                 std::vector<Warning>& warnings) {
  const char* remedy = !overlap(body.bounds, grid.domain()) ? "It lies outside the grid: move it, or remove it."
                       : !is_cut || lies_between_lines(body, grid)
                           ? "Put grid lines on its faces, or make the cells there smaller."
                           : "Put grid lines on its faces, and check that no other shape takes its place.";
  const std::string fault = describe_item(model, "conductor", body.shape->name, body.bounds) + " is lost from the grid";
  if (model.time_domain.conventions.strict_conductors) {
    throw InputError(body.shape->origin, std::format("{}: no edge lies in it.\n{}", fault, remedy));
  }
  warnings.push_back({"conductor-lost", std::format("{}{}, and THE RESULTS ARE THOSE OF A MODEL WITHOUT IT. {}",
                                                    body.shape->origin.prefix(), fault, remedy)});
}

}  // namespace

NodeMap<MetalMask> mark_metal(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                              std::vector<Warning>& warnings) {
  const bool strict = model.time_domain.conventions.strict_conductors;
  MetalPainter painter(model, grid, scene);
  NodeMap<MetalMask> map = painter.paint(mask_of<3>, 1, threads);
  // A copy or a periodic image may lie outside the grid, and a piece of an import between its lines, as long as another
  // is in it.
  std::set<const Shape*> present;
  for (const Remainder& conductor : painter.conductors()) {
    if (painter.is_met(conductor.body)) present.insert(scene.bodies[conductor.body].shape);
  }
  for (const Remainder& conductor : painter.conductors()) {
    const Body& body = scene.bodies[conductor.body];
    if (body.shape == nullptr) continue;
    const bool may_miss =
        !lies_within(body.bounds, grid) || (strict && std::holds_alternative<Polyhedron>(body.shape->geometry));
    if (present.contains(body.shape) && may_miss) continue;
    if (!painter.is_met(conductor.body) || (strict && !conductor.is_line && lies_between_lines(body, grid)))
      report_lost(model, grid, body, !conductor.cutters.empty(), warnings);
  }
  for (const Body& body : scene.bodies) {
    if (strict && !body.metal && !body.is_volume() && cuts_nothing(body, grid, painter.conductors()))
      warnings.push_back(lost_shape(model, body));
  }
  return map;
}

NodeMap<std::array<std::uint32_t, 3>> conductor_of_edges(const Model& model, const YeeGrid& grid, const Scene& scene,
                                                         int threads) {
  const auto same = +[](const std::array<std::uint32_t, 3>& labels) { return labels; };
  return MetalPainter(model, grid, scene).paint(same, ~0U, threads);
}

NodeMap<MetalMask> edges_of(const Model& model, const YeeGrid& grid, const Scene& scene,
                            const std::function<bool(const Body&)>& wanted, int threads) {
  const EdgeFinder finder(grid, model.time_domain.conventions.strict_conductors);
  const auto first = std::ranges::find_if(scene.bodies, wanted);
  return NodeMap<MetalMask>::from_planes(grid.shape(), threads, [&](int k) {
    Canvas<component_count> canvas(grid.shape());
    for (const Body& body : std::span(first, scene.bodies.end())) {
      const bool is_wanted = wanted(body);
      for (int component = 0; component < (body.metal && !is_wanted ? 3 : component_count); ++component) {
        for (const Stretch& stretch : finder.inside({&body.geometry, body.bounds}, component, k)) {
          canvas.draw(component, stretch, is_wanted ? 1 : 0);
        }
      }
    }
    return canvas.finish(mask_of<component_count>);
  });
}

}  // namespace fieldfare::fdtd
