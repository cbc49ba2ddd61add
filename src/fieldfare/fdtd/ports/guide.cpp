#include "fieldfare/fdtd/ports/guide.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "fieldfare/base/disjoint_sets.hpp"
#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/discretise/response.hpp"

namespace fieldfare::fdtd {
namespace {

/// An edge of a cell: the spot that it starts from, the way it runs, and the cell on its other side.
struct Side {
  Spot start;
  int along;
  Spot neighbour;
};

std::array<Side, 4> sides_of(const Spot& cell) {
  return {{{cell, 0, moved(cell, 1, -1)},
           {moved(cell, 1), 0, moved(cell, 1)},
           {cell, 1, moved(cell, 0, -1)},
           {moved(cell, 0), 1, moved(cell, 0)}}};
}

/// Cells between which no conductor lies.
struct Space {
  std::vector<int> cells;
  double area = 0;
  bool open = false;
  std::set<int> conductors;
  std::set<int> borders;  ///< Those of them that run along a side of the box.

  /// Smaller ones are pockets in the staircase of a curved conductor.
  [[nodiscard]] bool sizeable() const { return cells.size() >= 12; }
};

class Survey {
 public:
  Survey(const PortPlane& plane, const Discretisation& discretisation, double top_frequency, const Layer& layer)
      : plane_(plane),
        scheme_(discretisation.scheme),
        filling_(*discretisation.filling),
        top_frequency_(top_frequency),
        conductors_(plane.spots()),
        on_conductor_(plane.spots()),
        guide_{layer, std::vector<bool>(plane.spots()), std::vector<std::array<bool, 2>>(plane.spots()),
               std::vector(plane.spots(), -1)} {
    find_spaces();
  }

  std::optional<Guide> guide() && {
    std::vector<const Space*> ranked;
    ranked.reserve(spaces_.size());
    for (const auto& [root, space] : spaces_) ranked.push_back(&space);
    if (ranked.empty()) return std::nullopt;
    const auto kind = [&](const Space* space) {
      return std::array{is_line(*space), space->sizeable() && !space->open,
                        space->sizeable() && space->borders.empty()};
    };
    std::ranges::stable_sort(ranked, std::greater{},
                             [&](const Space* space) { return std::pair(kind(space), space->area); });
    const Space& space = *ranked[0];
    if (ranked.size() > 1 && kind(ranked[1]) == kind(&space) && ranked[1]->area > space.area / 2) {
      throw InputError(plane_.label() + " covers two guides that metal keeps apart.\nGive each a port of its own.");
    }
    guide_.open = space.open;
    guide_.walled = std::ranges::none_of(ranked, &Space::open);
    for (const int cell : space.cells) take(cell);
    for (const int cell : lossy_cells_) guide_.cells[cell] = true;
    list_conductors(space);
    return std::move(guide_);
  }

 private:
  [[nodiscard]] bool conducts(const Edge& edge) const {
    return filling_.is_metal(edge) || acts_as_metal(scheme_, edge, top_frequency_);
  }

  [[nodiscard]] Edge edge(const Side& side, const Layer& layer) const {
    return plane_.edge(side.start, electric(plane_.axis(side.along)), layer);
  }

  [[nodiscard]] std::array<int, 2> ends(const Side& side) const {
    return {plane_.number(side.start), plane_.number(moved(side.start, side.along))};
  }

  /// Whether the field would go on beyond the box here. On an outer line of the grid only a magnetic wall is left.
  [[nodiscard]] bool is_rim(const Side& side) const {
    const Axis& across = scheme_.axes[plane_.axis(1 - side.along)];
    const int line = plane_.line(side.start, 1 - side.along);
    const bool on_wall = !across.periodic && (line == 0 || line == std::ssize(across.lines) - 1);
    return plane_.cell(side.neighbour) < 0 && !on_wall && !conducts(edge(side, guide_.layer));
  }

  void find_spaces() {
    DisjointSets joined(plane_.spots());
    std::vector<int> hollow;
    for (int number = 0; number < plane_.spots(); ++number) {
      const Spot spot = plane_.spot(number);
      if (conducts(plane_.edge(spot, electric(plane_.normal()), guide_.layer))) on_conductor_[number] = true;
      if (plane_.cell(spot) != number) continue;
      bool solid = true;
      bool shorted = true;
      for (const Side& side : sides_of(spot)) {
        const bool conductor = conducts(edge(side, guide_.layer));
        solid = solid && conductor;
        shorted = shorted && is_shorted(scheme_, edge(side, guide_.layer));
        if (conductor || is_rim(side)) {
          const auto [from, to] = ends(side);
          conductors_.join(from, to);
          on_conductor_[from] = on_conductor_[to] = true;
        } else if (const int neighbour = plane_.cell(side.neighbour); neighbour >= 0) {
          joined.join(number, neighbour);
        }
      }
      if (!shorted) (solid ? lossy_cells_ : hollow).push_back(number);
    }
    for (const int cell : hollow) add_to(spaces_[joined.find(cell)], cell);
  }

  void add_to(Space& space, int cell) {
    const Spot spot = plane_.spot(cell);
    space.cells.push_back(cell);
    space.area += 1 / (scheme_.axes[plane_.axis(0)].over_cell[plane_.line(spot, 0)] *
                       scheme_.axes[plane_.axis(1)].over_cell[plane_.line(spot, 1)]);
    for (const Side& side : sides_of(spot)) {
      for (const int end : ends(side)) {
        if (on_conductor_[end]) space.conductors.insert(conductors_.find(end));
      }
      const bool borders = plane_.cell(side.neighbour) < 0 && (is_rim(side) || conducts(edge(side, guide_.layer)));
      if (borders) space.borders.insert(conductors_.find(ends(side)[0]));
      // The wall around a port that lies in it may be drawn on the port's plane alone.
      space.open = space.open || (is_rim(side) && !conducts(edge(side, plane_.layer(0))));
    }
  }

  /// Neither a wall nor the shield of another guide is a signal conductor.
  [[nodiscard]] bool is_line(const Space& space) const {
    const auto is_signal = [&](int conductor) {
      return !space.borders.contains(conductor) && std::ranges::none_of(spaces_, [&](const auto& other) {
        return &other.second != &space && other.second.sizeable() && other.second.conductors.contains(conductor);
      });
    };
    return space.conductors.size() > 1 && std::ranges::any_of(space.conductors, is_signal);
  }

  void take(int cell) {
    guide_.cells[cell] = true;
    for (const Side& side : sides_of(plane_.spot(cell))) {
      if (is_rim(side)) guide_.rims[plane_.number(side.start)][side.along] = true;
    }
  }

  void list_conductors(const Space& space) {
    std::map<int, int> numbers;
    for (int number = 0; number < plane_.spots(); ++number) {
      if (!on_conductor_[number] || !space.conductors.contains(conductors_.find(number))) continue;
      const Spot spot = plane_.spot(number);
      const auto [entry, is_new] = numbers.try_emplace(conductors_.find(number), std::ssize(numbers));
      if (is_new) guide_.conductors.push_back({spot, spot});
      Conductor& conductor = guide_.conductors[guide_.conductor_at[number] = entry->second];
      for (const int along : {0, 1}) {
        conductor.first[along] = std::min(conductor.first[along], spot[along]);
        conductor.last[along] = std::max(conductor.last[along], spot[along]);
        conductor.on_rim = conductor.on_rim || guide_.rims[number][along];
      }
      conductor.drawn = conductor.drawn || conducts(plane_.edge(spot, electric(plane_.normal()), guide_.layer));
    }
  }

  const PortPlane& plane_;
  const Scheme& scheme_;
  const Filling& filling_;
  double top_frequency_;
  DisjointSets conductors_;  ///< Of spots.
  std::vector<bool> on_conductor_;
  std::map<int, Space> spaces_;
  std::vector<int> lossy_cells_;  ///< Inside conductors whose field is solved for.
  Guide guide_;
};

/// Whether the layers have the same conductors and filling, but those in front alone have skin loss. A pec wall round a
/// port does that to a copper guide.
bool hides_loss(const PortPlane& plane, const Scheme& scheme, const Layer& behind, const Layer& front) {
  bool hides = false;
  for (int number = 0; number < plane.spots(); ++number) {
    const auto response = [&](int component, const Layer& layer) -> const Response& {
      return response_at(scheme, plane.edge(plane.spot(number), component, layer));
    };
    for (int axis = 0; axis < 3; ++axis) {
      const double gain = response(electric(axis), behind).gain;
      if (std::abs(response(electric(axis), front).gain - gain) > 1e-6 * gain) return false;
      hides = hides || (response(magnetic(axis), behind).circuit == 0 && response(magnetic(axis), front).circuit != 0);
    }
  }
  return hides;
}

}  // namespace

bool is_shorted(const Scheme& scheme, const Edge& edge) {
  const auto on_metal_wall = [&](int axis) {
    return scheme.axes[axis].over_dual[edge.node[axis]] == 0 && !scheme.axes[axis].periodic;
  };
  return response_at(scheme, edge).gain == 0 || on_metal_wall(next_axis(edge.component)) ||
         on_metal_wall(next_axis(edge.component, 2));
}

bool acts_as_metal(const Scheme& scheme, const Edge& edge, double frequency) {
  if (is_shorted(scheme, edge)) return true;
  const Response& response = response_at(scheme, edge);
  return (response.loss > 0 || response.circuit > 0) &&
         -relative_constant(scheme, response, frequency).imag() > conductor_loss;
}

Guide find_guide(const PortPlane& plane, const Discretisation& discretisation, double top_frequency) {
  // An absorber holds what touches the port's plane, even if the device widens at once. But a guide that was drawn
  // with a lid, or one that starts inside the domain, shows only in front of the plane. The first cell there is
  // passed over, since it holds the correction for the end of a strip.
  std::vector layers{plane.layer(1)};
  if (plane.on_outer_face() && !hides_loss(plane, discretisation.scheme, plane.layer(-1), layers[0]))
    layers.insert(layers.begin(), plane.layer(-1));
  for (const Layer& layer : layers) {
    if (std::optional<Guide> guide = Survey(plane, discretisation, top_frequency, layer).guide())
      return std::move(*guide);
  }
  throw InputError(plane.label() +
                   " is filled with metal.\nLet its box cover the inside of the guide, and check its "
                   "direction and the order of the shapes: of two that overlap, the later wins.");
}

}  // namespace fieldfare::fdtd
