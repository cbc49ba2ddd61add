// Each conductor shorts the edges whose midpoints lie in what later shapes of other materials leave of it.
//
// In our models that remainder keeps its surface. A midpoint counts if a point just beside it, within the conductor,
// is not cut away. So a substrate drawn against a trace leaves the trace whole, and a bore drawn flush with the ends
// of a block leaves no membrane.
//
// By midpoints alone, a staircase lies a third of a cell inside a round surface, on average. So a round conductor also
// shorts the edges that pass within that distance of it.
#include "fieldfare/fdtd/discretise/metal.hpp"

#include <fmt/format.h>

#include <atomic>

#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/geometry/cover.hpp"

namespace fieldfare::fdtd {
namespace {

struct Conductor {
  const Body* body = nullptr;
  std::vector<const Body*> cutters;
};

/// A sheet is cut by a sheet in its plane or a volume that crosses it. A volume is cut by volumes alone.
bool can_cut(const Body& cutter, const Body& conductor) {
  for (int axis = 0; axis < 3; ++axis) {
    if (cutter.is_flat(axis)) {
      if (!conductor.is_flat(axis)) return false;
    } else if (cutter.bounds.to[axis] <= conductor.bounds.from[axis] ||
               cutter.bounds.from[axis] >= conductor.bounds.to[axis]) {
      return false;
    }
  }
  return true;
}

std::vector<Conductor> find_conductors(const Scene& scene, bool strict) {
  std::vector<Conductor> conductors;
  std::vector<const Body*> later;
  for (auto body = scene.bodies.rbegin(); body != scene.bodies.rend(); ++body) {
    if (!body->metal) {
      later.push_back(&*body);
      continue;
    }
    Conductor& conductor = conductors.emplace_back(Conductor{&*body});
    for (const Body* other : later) {
      if (overlap(other->bounds, body->bounds) && (!strict || can_cut(*other, *body)))
        conductor.cutters.push_back(other);
    }
  }
  std::ranges::reverse(conductors);
  return conductors;
}

bool is_round(const Conductor& conductor) {
  const auto curved = [](const Body* body) {
    return std::holds_alternative<Sphere>(body->geometry) || std::holds_alternative<Cylinder>(body->geometry);
  };
  return conductor.body->is_volume() && (curved(conductor.body) || std::ranges::any_of(conductor.cutters, curved));
}

/// Finds the shorted edges of one conductor in one plane.
class EdgeFinder {
 public:
  EdgeFinder(const YeeGrid& grid, bool strict) : slack_(grid.slack()), reach_(2 * grid.nudge()), strict_(strict) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {-1, 0, 1}) {
        positions_[axis][0][side + third] = grid[axis].positions(false, side * grid.nudge());
        positions_[axis][1][side + third] = grid[axis].positions(true, side * grid.nudge());
      }
      const YeeAxis& along = grid[axis];
      for (int i = 0; i < along.nodes(); ++i) {
        positions_[axis][0].front().push_back(along.inward(along.lines[i] - along.cell(i - 1) / 3));
        positions_[axis][0].back().push_back(along.inward(along.lines[i] + along.cell(i) / 3));
      }
    }
  }

  [[nodiscard]] Cover shorted(const Conductor& conductor, int component, int k) const {
    const Body& body = *conductor.body;
    if (strict_ && body.is_flat(component)) return {};
    if (!strict_ || conductor.cutters.empty()) return remainder(conductor, component, k, {});
    return beside(conductor, component, k, 1);
  }

  /// The further edges that centre the staircase of a round conductor on its surface.
  [[nodiscard]] Cover grazed(const Conductor& conductor, int component, int k) const {
    return strict_ && is_round(conductor) ? beside(conductor, component, k, third) : Cover{};
  }

 private:
  /// A side of 1 or -1 is a nudge off a line, and this one a third of a cell.
  static constexpr int third = 2;

  /// The edges with the conductor at any of the four corners that lie `step` sides away from their midpoints.
  [[nodiscard]] Cover beside(const Conductor& conductor, int component, int k, int step) const {
    const Body& body = *conductor.body;
    const int p = next_axis(component);
    const int q = next_axis(component, 2);
    std::vector<Stretch> stretches;
    Int3 side{};
    for (side[p] = body.is_flat(p) ? 0 : -step; side[p] <= step; side[p] += 2 * step) {
      for (side[q] = body.is_flat(q) ? 0 : -step; side[q] <= step; side[q] += 2 * step) {
        const Cover part = remainder(conductor, component, k, side);
        stretches.insert(stretches.end(), part.begin(), part.end());
      }
    }
    return unite(std::move(stretches));
  }

  /// The edges whose midpoints, moved to the given side, lie in the body.
  [[nodiscard]] Cover inside(const Body& body, int component, int k, const Int3& side) const {
    const auto along = [&](int axis) -> const auto& { return positions_[axis][axis == component][side[axis] + third]; };
    return body.reaches(along(2)[k], reach_) ? cover(body.geometry, along(0), along(1), along(2)[k], slack_) : Cover{};
  }

  [[nodiscard]] Cover remainder(const Conductor& conductor, int component, int k, const Int3& side) const {
    Cover whole = inside(*conductor.body, component, k, side);
    if (whole.empty() || conductor.cutters.empty()) return whole;
    std::vector<Stretch> holes;
    for (const Body* cutter : conductor.cutters) {
      Int3 under = side;
      Int3 over = side;
      for (int axis = 0; axis < 3 && strict_; ++axis) {
        if (!conductor.body->is_flat(axis) || cutter->is_flat(axis)) continue;
        under[axis] = -1;
        over[axis] = 1;
      }
      Cover hole = inside(*cutter, component, k, under);
      if (under != over) hole = intersect(hole, inside(*cutter, component, k, over));
      holes.insert(holes.end(), hole.begin(), hole.end());
    }
    return subtract(whole, unite(std::move(holes)));
  }

  std::array<std::array<std::array<std::vector<double>, 5>, 2>, 3> positions_;  ///< [axis][in middles][side]
  double slack_;
  double reach_;
  bool strict_;
};

NodeMap<MetalMask> plane_of(const std::array<Cover, 3>& shorted, const Int3& shape) {
  NodeMap<MetalMask> plane;
  for (MetalMask mask = 0; mask < metal_bit(3); ++mask) plane.values.add(mask);  // So each mask is its own number.
  std::array next{shorted[0].begin(), shorted[1].begin(), shorted[2].begin()};
  Row row;
  for (int j = 0; j < shape[1]; ++j) {
    row.clear();
    for (int i = 0; i < shape[0]; i = row.back().end) {
      MetalMask mask = 0;
      int end = shape[0];
      for (int component = 0; component < 3; ++component) {
        auto& stretch = next[component];
        if (stretch != shorted[component].end() && std::pair(stretch->line, stretch->end) <= std::pair(j, i)) ++stretch;
        if (stretch == shorted[component].end() || stretch->line != j) continue;
        if (stretch->begin <= i) mask |= metal_bit(component);
        end = std::min(end, stretch->begin <= i ? stretch->end : stretch->begin);
      }
      extend(row, end, mask);
    }
    plane.append(row);
  }
  return plane;
}

/// A sheet that is no conductor acts only by cutting one that is, and for that it must hold the middle of a cell.
bool cuts_nothing(const Body& body, const YeeGrid& grid, const std::vector<Conductor>& conductors) {
  for (int axis = 0; axis < 3; ++axis) {
    const int first = grid[axis].nearest(body.bounds.from[axis]);
    if (!body.is_flat(axis) && first == grid[axis].nearest(body.bounds.to[axis])) return true;
  }
  return std::ranges::none_of(conductors, [&](const Conductor& conductor) {
    return std::ranges::find(conductor.cutters, &body) != conductor.cutters.end();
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

void report_lost(const Model& model, const YeeGrid& grid, const Conductor& conductor, std::vector<Warning>& warnings) {
  const Body& body = *conductor.body;
  const char* remedy = !overlap(body.bounds, grid.domain()) ? "It lies outside the grid: move it, or remove it."
                       : conductor.cutters.empty() || lies_between_lines(body, grid)
                           ? "Put grid lines on its faces, or make the cells there smaller."
                           : "Put grid lines on its faces, and check that no other shape takes its place.";
  const std::string fault = describe_item(model, "conductor", body.shape->name, body.bounds) + " is lost from the grid";
  if (model.time_domain.conventions.strict_conductors) {
    throw InputError(body.shape->origin, fmt::format("{}: no edge lies in it.\n{}", fault, remedy));
  }
  warnings.push_back({"conductor-lost", fmt::format("{}{}, and THE RESULTS ARE THOSE OF A MODEL WITHOUT IT. {}",
                                                    body.shape->origin.prefix(), fault, remedy)});
}

}  // namespace

NodeMap<MetalMask> mark_metal(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                              std::vector<Warning>& warnings) {
  const bool strict = model.time_domain.conventions.strict_conductors;
  const std::vector<Conductor> conductors = find_conductors(scene, strict);
  const EdgeFinder finder(grid, strict);
  std::vector<std::atomic<bool>> met(conductors.size());
  auto map = NodeMap<MetalMask>::from_planes(grid.shape(), threads, [&](int k) {
    std::array<Cover, 3> shorted;
    for (int component = 0; component < 3; ++component) {
      std::vector<Stretch> stretches;
      for (std::size_t number = 0; number < conductors.size(); ++number) {
        const Cover part = finder.shorted(conductors[number], component, k);
        if (!part.empty()) met[number] = true;
        stretches.insert(stretches.end(), part.begin(), part.end());
        const Cover rim = finder.grazed(conductors[number], component, k);
        stretches.insert(stretches.end(), rim.begin(), rim.end());
      }
      shorted[component] = unite(std::move(stretches));
    }
    return plane_of(shorted, grid.shape());
  });

  for (std::size_t number = 0; number < conductors.size(); ++number) {
    const Body& body = *conductors[number].body;
    const bool lost = !met[number] || (strict && lies_between_lines(body, grid));
    if (lost && body.shape != nullptr) report_lost(model, grid, conductors[number], warnings);
  }
  for (const Body& body : scene.bodies) {
    if (strict && !body.metal && !body.is_volume() && cuts_nothing(body, grid, conductors))
      warnings.push_back(lost_shape(model, *body.shape));
  }
  return map;
}

}  // namespace fieldfare::fdtd
