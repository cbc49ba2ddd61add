#include "fieldfare/fdtd/ports/rim_statics.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "fieldfare/fdtd/discretise/response.hpp"

namespace fieldfare::fdtd {
namespace {

/// A line of the grid, counted from the corner of the box. Beyond an open wall the last one stands for all.
struct PlaneLine {
  int line = 0;
  double position = 0;
};

/// All lines of the box, and ever fewer of those outside it.
std::vector<PlaneLine> lines_about(const CrossSection& section, int along) {
  const PortPlane& plane = section.plane;
  const auto at = [&](int line) {
    return PlaneLine{line, section.scheme.axes[plane.axis(along)].lines[plane.line({line, line}, along)]};
  };
  const double reach = 6 * section.size;  // Leaves under 1% of the energy that lies beyond the rim.
  const auto step = [&](double distance) { return section.size / 40 + 0.3 * distance; };
  std::vector<PlaneLine> all;
  for (int line = 0; line <= plane.cells(along); ++line) all.push_back(at(line));
  for (const int side : {0, 1}) {
    const int way = 2 * side - 1;
    const PlaneLine rim = at(side * plane.cells(along));
    const int room = plane.room(along, side);
    double taken = 0;
    for (int out = 1; out <= room && taken < reach; ++out) {
      const PlaneLine next = at(rim.line + way * out);
      const double distance = std::abs(next.position - rim.position);
      if (distance < taken + step(taken) && out < room) continue;
      all.push_back(next);
      taken = distance;
    }
    while (plane.is_open(along, side) && taken < reach) {
      taken += step(taken);
      all.push_back({rim.line + way * room, rim.position + way * taken});
    }
  }
  std::ranges::sort(all, {}, &PlaneLine::position);
  return all;
}

enum class Rim { metal, magnetic, none };

/// The port's plane in and around its box, as a network of capacitors.
class StaticPlane {
 public:
  StaticPlane(const CrossSection& section, const std::vector<Index>& signals, double frequency)
      : section_(section), frequency_(frequency), lines_{lines_about(section, 0), lines_about(section, 1)} {
    for (const PlaneLine& second : lines_[1]) {
      for (const PlaneLine& first : lines_[0]) add_node({first.line, second.line}, signals);
    }
    for (int j = 0; j < count(1); ++j) {
      for (int i = 0; i < count(0); ++i) {
        for (const int along : {0, 1}) add_link({i, j}, along);
      }
    }
  }

  /// Twice the energy of these charges on the conductors. If `magnetic`, it is the inductance for such currents.
  [[nodiscard]] double energy(std::span<const Complex> charges, bool magnetic, Rim rim) const {
    constexpr double leak = 1e-12;  // Holds what would float.
    std::vector<int> numbers;
    int unknowns = static_cast<int>(charges.size());
    for (const Node& node : nodes_) {
      const bool held = node.ground || (node.beyond && rim != Rim::none);
      numbers.push_back(node.signal >= 0 ? node.signal : held ? -1 : unknowns++);
    }
    std::vector<SparseEntry> entries;
    entries.reserve(unknowns + 4 * links_.size());
    for (int i = 0; i < unknowns; ++i) entries.push_back({i, i, leak});
    for (const Link& link : links_) {
      const int from = numbers[link.from], to = numbers[link.to];
      if (from == to || (rim == Rim::magnetic && (nodes_[link.from].beyond || nodes_[link.to].beyond))) continue;
      const double value = magnetic ? link.permeance : link.capacitance;
      for (const auto& [row, column] : {std::pair(from, to), std::pair(to, from)}) {
        if (row >= 0) entries.push_back({row, row, value});
        if (row >= 0 && column >= 0) entries.push_back({row, column, -value});
      }
    }
    Matrix given(unknowns, 1);
    std::ranges::copy(charges, given.values().begin());
    return inner(given.values(), SparseLu(unknowns, entries).solve(given, false).values()).real();
  }

 private:
  struct Node {
    int signal = -1;
    bool ground = false;
    bool beyond = false;  ///< On the rim, or outside it.
  };
  struct Link {
    int from = 0;
    int to = 0;
    double capacitance = 0;
    double permeance = 0;
  };

  [[nodiscard]] int count(int along) const { return static_cast<int>(lines_[along].size()); }
  [[nodiscard]] Edge edge(const Spot& spot, int component) const {
    return section_.plane.edge(spot, component, section_.guide.layer);
  }
  [[nodiscard]] Complex constant(const Spot& spot, int component) const {
    return section_.constant(response_at(section_.scheme, edge(spot, component)), frequency_);
  }

  void add_node(const Spot& spot, const std::vector<Index>& signals) {
    const PortPlane& plane = section_.plane;
    const auto in_box = [&](const Spot& place) {
      return std::min(place[0], place[1]) >= 0 && place[0] <= plane.cells(0) && place[1] <= plane.cells(1);
    };
    Node& node = nodes_.emplace_back();
    node.ground = acts_as_metal(section_.scheme, edge(spot, electric(plane.normal())), frequency_);
    node.beyond = !in_box(spot);
    if (node.beyond) return;
    for (const int along : {0, 1}) {
      for (const Spot& start : {spot, moved(spot, along, -1)})
        node.beyond = node.beyond || (in_box(start) && section_.guide.rims[plane.number(start)][along]);
    }
    const auto signal = std::ranges::find(signals, section_.guide.conductor_at[plane.number(spot)]);
    if (signal != signals.end()) node.signal = static_cast<int>(signal - signals.begin());
  }

  void add_link(const Spot& start, int along) {
    if (start[along] + 1 == count(along)) return;
    const auto position = [&](int axis, int by) {
      return lines_[axis][std::clamp(start[axis] + by, 0, count(axis) - 1)].position;
    };
    const double shape =
        (position(1 - along, 1) - position(1 - along, -1)) / 2 / (position(along, 1) - position(along, 0));
    const auto number = [&](const Spot& place) { return place[1] * count(0) + place[0]; };
    const Spot spot{lines_[0][start[0]].line, lines_[1][start[1]].line};
    const PortPlane& plane = section_.plane;
    links_.push_back({number(start), number(moved(start, along)),
                      shape * std::max(constant(spot, electric(plane.axis(along))).real(), 1e-3),
                      shape / std::abs(constant(spot, magnetic(plane.axis(1 - along))))});
  }

  const CrossSection& section_;
  double frequency_;
  std::array<std::vector<PlaneLine>, 2> lines_;
  std::vector<Node> nodes_;
  std::vector<Link> links_;
};

}  // namespace

RimStatics rim_statics(const CrossSection& section, const std::vector<Index>& signals,
                       std::span<const Complex> currents, double frequency) {
  const StaticPlane plane(section, signals, frequency);
  // At one speed, the charges are in proportion to the currents.
  const auto charges =
      signals | std::views::transform([&](Index signal) { return currents[signal]; }) | std::ranges::to<std::vector>();
  const double inductance = plane.energy(charges, true, Rim::metal);
  return {plane.energy(charges, true, Rim::magnetic) / inductance - 1,
          plane.energy(charges, true, Rim::none) / inductance - 1,
          plane.energy(charges, false, Rim::none) / plane.energy(charges, false, Rim::metal) - 1};
}

}  // namespace fieldfare::fdtd
