// What a wire has more than its chain goes in series with the edges that leave each node, and with the faces round each
// edge. Each takes it in inverse proportion to its share of the flux, so that the field beyond them stays as it was.
#include "fieldfare/fdtd/discretise/thin_wires.hpp"

#include <cmath>
#include <map>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/factors.hpp"
#include "fieldfare/fdtd/discretise/rims.hpp"
#include "fieldfare/fdtd/discretise/wire_excess.hpp"

namespace fieldfare::fdtd {
namespace {

/// Of a factor that a wire too thick for its cells would take to zero or below.
constexpr double least_factor = 0.2;

using Key = std::pair<Int3, int>;  ///< An edge's node and component.

Key edge_between(const Int3& one, const Int3& other) {
  return {std::min(one, other), static_cast<int>(std::ranges::mismatch(one, other).in1 - one.begin())};
}

/// The edge that leaves a node downwards (side 0) or upwards. It may lie beyond the grid.
Key spoke(Int3 node, int axis, int side) {
  node[axis] += side - 1;
  return {node, axis};
}

class WireCorrector {
 public:
  WireCorrector(const Model& model, const YeeGrid& grid, const Filling& filling, const std::vector<Chain>& chains)
      : grid_(grid), metal_(filling.metal) {
    for (const Port& port : model.ports) {
      for (const Gap& gap : gaps_of(port)) gaps_.push_back(grid.nearest(gap.box));
    }
    for (const Element& element : model.elements) gaps_.push_back(grid.nearest(element.box));
    for (const Chain& chain : chains) {
      for (std::size_t i = 1; i < chain.size(); ++i) {
        const Key edge = edge_between(chain[i - 1].node, chain[i].node);
        if (is_metal(edge) ? is_bare(edge) : is_in_gap(edge)) edges_.try_emplace(edge);
      }
    }
  }

  [[nodiscard]] bool is_attached(const Int3& end, const Int3& next) const {
    bool attached = false;
    for_spokes(end, [&](const Key& edge) {
      attached |= edge != edge_between(end, next) && (is_metal(edge) || edges_.contains(edge));
    });
    const int axis = edge_between(end, next).second;
    return attached || is_on_face(end, axis);
  }

  void add(const Chain& chain, const Excess& excess) {
    for (std::size_t i = 0; i < chain.size(); ++i) {
      WireNode& node = nodes_[chain[i].node];
      node.charge += excess.charges[i];
      node.energy += excess.charges[i] * excess.potentials[i];
      if (i == 0) continue;
      const auto edge = edges_.find(edge_between(chain[i - 1].node, chain[i].node));
      if (edge != edges_.end()) edge->second.inductance = excess.inductances[i - 1];
    }
  }

  void correct(Factors& factors) {
    share_currents();
    correct_faces();
    for (const auto& [node, sums] : nodes_) correct_node(node, sums);
    for (const auto& [edge, rise] : rises_) {
      const double factor = std::max(1 + rise.value, least_factor);
      factors.add({edge.first, edge.first}, edge.second, is_electric(edge.second) ? 1 / factor : factor, {rise.along});
    }
  }

 private:
  struct WireEdge {
    double inductance = 0;
    double drive = 1;  ///< Each face round it carries its angle times the sum of the drives of its wire edges.
  };
  struct WireNode {
    double charge = 0;
    double energy = 0;
  };
  /// Of a face's permeability, or an edge's inverse permittivity.
  struct Rise {
    double value = 0;
    int along = 0;  ///< The axis of the wire beside it.
  };

  template <class Visit>
  static void for_spokes(const Int3& node, Visit visit) {
    for (int way = 0; way < 6; ++way) visit(spoke(node, way / 2, way % 2));
  }

  /// Visits the four edges that leave the lower end of a wire's edge at right angles, with the angle that each serves.
  template <class Visit>
  void for_sides(const Key& edge, Visit visit) const {
    const auto& [node, axis] = edge;
    for (int way = 0; way < 4; ++way) {
      const Key side = spoke(node, next_axis(axis, 1 + way / 2), way % 2);
      const int third = 3 - axis - side.second;
      const auto angle = [&](int cell) { return std::atan(grid_[third].cell(cell) / length(side)); };
      visit(side, angle(node[third] - 1) + angle(node[third]));
    }
  }

  static Key face_between(const Key& edge, const Key& side) {
    return {side.first, magnetic(3 - edge.second - side.second)};
  }
  [[nodiscard]] double length(const Key& edge) const { return grid_[edge.second].cell(edge.first[edge.second]); }
  [[nodiscard]] double width(const Int3& node, int axis) const { return full_width(grid_[axis], node[axis]); }
  [[nodiscard]] bool is_on_face(const Int3& node, int axis) const {
    return node[axis] == grid_[axis].first || node[axis] == grid_[axis].last;
  }
  [[nodiscard]] bool is_metal(const Key& edge) const {
    return grid_.exists({edge.first, edge.second}) && (metal_.at(edge.first) & metal_bit(edge.second)) != 0;
  }
  /// Whether it lies in no sheet or solid.
  [[nodiscard]] bool is_bare(const Key& edge) const {
    return fins_of(grid_, metal_, {edge.first, edge.second}) == Fins{};
  }
  [[nodiscard]] bool is_in_gap(const Key& edge) const {
    return std::ranges::any_of(gaps_, [&](const NodeBox& box) {
      for (int axis = 0; axis < 3; ++axis) {
        if (edge.first[axis] < box.first[axis] || edge.first[axis] + (axis == edge.second ? 1 : 0) > box.last[axis])
          return false;
      }
      return true;
    });
  }

  /// The face inside a corner serves two edges. This finds face currents that add up to 1 round every edge.
  void share_currents() {
    for (int pass = 0; pass < 12; ++pass) {
      for (auto& [edge, wire] : edges_) {
        if (pass == 0) break;
        double sum = 0;
        for_sides(edge, [&](const Key& side, double) { sum += currents_[face_between(edge, side)]; });
        wire.drive /= sum;
      }
      for (auto& [face, current] : currents_) current = 0;
      for (const auto& [edge, wire] : edges_)
        for_sides(edge,
                  [&](const Key& side, double angle) { currents_[face_between(edge, side)] += angle * wire.drive; });
    }
  }

  void correct_faces() {
    for (const auto& [edge, wire] : edges_) {
      double mean = 0;
      for_sides(edge, [&](const Key& side, double angle) {
        const Key face = face_between(edge, side);
        const double plain = length(edge) * length(side) / width(edge.first, face.second % 3);
        const double rise = wire.inductance / (plain * currents_[face]);
        rises_[face] = {rises_[face].value + rise, edge.second};
        mean += rise * angle / (2 * pi);
      });
      // The capacitance across a gap shrinks with that of the wire round it.
      if (!is_metal(edge) && mean > 0) rises_[edge] = {mean, edge.second};
    }
  }

  void correct_node(const Int3& node, WireNode sums) {
    std::map<Key, double> shares;
    std::vector<Key> wires;
    bool on_other_metal = false;
    for_spokes(node, [&](const Key& edge) {
      if (edges_.contains(edge)) wires.push_back(edge);
      on_other_metal |= is_metal(edge) && !edges_.contains(edge) && !is_on_face(node, edge.second);
    });
    if (wires.empty() || on_other_metal || sums.charge == 0) return;
    const int along = wires[0].second;
    for (const Key& wire : wires) {
      for_sides({node, wire.second}, [&](const Key& side, double angle) {
        if (!edges_.contains(side)) shares[side] += angle * length(wire);
      });
    }
    const auto area = [&](int axis) { return width(node, next_axis(axis)) * width(node, next_axis(axis, 2)); };
    double elastance = sums.energy / (sums.charge * sums.charge);
    if (wires.size() == 1 && is_on_face(node, along)) {
      elastance /= 2;  // Its image carries as much again.
    } else if (wires.size() == 1) {
      // The edge beyond a tip takes about the flux of its solid angle.
      const Key beyond = spoke(node, along, wires[0].first == node ? 0 : 1);
      shares[beyond] = 2 * length(beyond) * std::atan(area(along) / std::pow(length(beyond), 2));
    }
    double total = 0;
    for (const auto& [edge, share] : shares) total += share;
    for (const auto& [edge, share] : shares) {
      rises_[edge] = {rises_[edge].value + elastance * area(edge.second) / length(edge) * total / share, along};
    }
    if (wires.size() == 1 && !is_on_face(node, along)) load_tip(shares, along);
  }

  /// The edges at a tip are the lightest of all, and would set the timestep. Hardly any current flows there, so the
  /// faces between them can be made heavier at no cost in accuracy.
  void load_tip(const std::map<Key, double>& spokes, int along) {
    for (const auto& [one, share] : spokes) {
      for (const auto& [other, its_share] : spokes) {
        if (one.second >= other.second) continue;
        Key face{one.first, magnetic(3 - one.second - other.second)};
        face.first[other.second] = other.first[other.second];
        const double rise = std::max(rises_[one].value, rises_[other].value) / 2 - 1;
        if (rise > 0) rises_.try_emplace(face, Rise{rise, along});
      }
    }
  }

  const YeeGrid& grid_;
  const NodeMap<MetalMask>& metal_;
  std::vector<NodeBox> gaps_;
  std::map<Key, WireEdge> edges_;
  std::map<Int3, WireNode> nodes_;
  std::map<Key, double> currents_;  ///< Of the faces, for a unit current in the wire.
  std::map<Key, Rise> rises_;
};

}  // namespace

void correct_thin_wires(const Model& model, const YeeGrid& grid, const Scene& scene, Filling& filling, int threads) {
  const std::vector<Chain> chains = chain_wires(model, grid, scene);
  if (chains.empty()) return;
  WireCorrector corrector(model, grid, filling, chains);
  std::vector<Excess> excesses(chains.size());
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t i = 0; i < chains.size(); ++i) {
    const Chain& chain = chains[i];
    excesses[i] = find_excess(grid, chain,
                              {corrector.is_attached(chain[0].node, chain[1].node),
                               corrector.is_attached(chain.back().node, chain.rbegin()[1].node)});
  }
  for (std::size_t i = 0; i < chains.size(); ++i) corrector.add(chains[i], excesses[i]);
  Factors factors(grid);
  corrector.correct(factors);
  factors.apply(filling.substances, Overlap::replace);
}

}  // namespace fieldfare::fdtd
