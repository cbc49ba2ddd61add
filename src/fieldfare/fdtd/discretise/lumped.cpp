#include "fieldfare/fdtd/discretise/lumped.hpp"

#include <fmt/format.h>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// The edges along one axis in a snapped box: columns in parallel, each of edges in series.
class Bundle {
 public:
  /// With `whole_cells`, a column at the rim counts with all its cross-section, and not just the part in the box.
  Bundle(const YeeGrid& grid, const Box& box, int axis, bool whole_cells)
      : grid_(grid), nodes_(grid.nearest(box)), axis_(axis), whole_cells_(whole_cells) {
    end(0).for_each([&](const Int3& node) { total_area_ += area(node); });
  }

  [[nodiscard]] int axis() const { return axis_; }
  [[nodiscard]] const NodeBox& nodes() const { return nodes_; }
  [[nodiscard]] bool is_empty() const { return nodes_.first[axis_] == nodes_.last[axis_]; }
  [[nodiscard]] double length() const {
    return grid_[axis_].lines[nodes_.last[axis_]] - grid_[axis_].lines[nodes_.first[axis_]];
  }
  [[nodiscard]] NodeBox edges() const { return edges_along(nodes_, axis_); }
  [[nodiscard]] NodeBox end(int side) const {
    NodeBox face = nodes_;
    face.first[axis_] = face.last[axis_] = side == 0 ? nodes_.first[axis_] : nodes_.last[axis_];
    return face;
  }
  /// The part of the whole current that the column through a node carries.
  [[nodiscard]] double share(const Int3& node) const { return area(node) / total_area_; }
  /// The current density on an edge for 1 A in all.
  [[nodiscard]] double density(const Int3& node) const { return share(node) / grid_.area({node, axis_}); }

  void cap_ends(Filling& filling) const {
    for (const int side : {0, 1}) {
      for (const int across : {next_axis(axis_), next_axis(axis_, 2)}) {
        if (nodes_.first[across] < nodes_.last[across]) filling.set_metal(edges_along(end(side), across), across);
      }
    }
  }

 private:
  static NodeBox edges_along(NodeBox nodes, int axis) {
    --nodes.last[axis];
    return nodes;
  }

  [[nodiscard]] double width(int axis, int i) const {
    if (whole_cells_ || nodes_.first[axis] == nodes_.last[axis]) return grid_[axis].dual(i);
    return ((i > nodes_.first[axis] ? grid_[axis].cell(i - 1) : 0) +
            (i < nodes_.last[axis] ? grid_[axis].cell(i) : 0)) /
           2;
  }

  [[nodiscard]] double area(const Int3& node) const {
    const int p = next_axis(axis_);
    const int q = next_axis(axis_, 2);
    return width(p, node[p]) * width(q, node[q]);
  }

  const YeeGrid& grid_;
  NodeBox nodes_;
  int axis_;
  bool whole_cells_;
  double total_area_ = 0;
};

std::string too_short(const std::string& item, int axis) {
  return fmt::format(
      "{} is shorter than a cell along {}, so it has no edge.\n"
      "Put a grid line at each of its ends, or check its direction.",
      item, axis_names[axis]);
}

void report_walls(const YeeGrid& grid, const Bundle& bundle, const std::string& item, std::vector<Warning>& warnings) {
  const NodeBox edges = bundle.edges();
  if (grid.is_on_closed_wall({edges.first, bundle.axis()}) || grid.is_on_closed_wall({edges.last, bundle.axis()})) {
    warnings.push_back(
        {"element-shorted", item + " runs along a wall, which shorts that part of it. Move it off the wall."});
  }
  if (grid.is_in_absorber(bundle.nodes())) {
    warnings.push_back(
        {"element-in-absorber",
         item +
             " reaches into a PML, where it does not have its value. Move it inwards, or add grid lines outside it."});
  }
}

void place_element(const Model& model, const YeeGrid& grid, const Element& element, Filling& filling,
                   std::vector<Warning>& warnings) {
  const Conventions& conventions = model.time_domain.conventions;
  const bool replaces = conventions.elements_replace_material;
  const int axis = element.direction.axis;
  const Bundle bundle(grid, element.box, axis, replaces);
  const std::string item = describe_item(model, "element", element.name, element.box);
  const bool in_grid = overlap(bounds(snap(element.box, grid, conventions)), grid.domain());
  if (!in_grid || bundle.is_empty()) {
    const std::string fault = in_grid ? too_short(item, axis) : outside_grid(model, grid, item);
    if (conventions.strict_conductors) throw InputError(element.origin, fault);
    warnings.push_back(
        {"element-lost", element.origin.prefix() + fault + " The results are those of a model without it."});
    return;
  }

  report_walls(grid, bundle, element.origin.prefix() + item, warnings);

  // What turns a lumped value into the constant of a material.
  const auto spread = [&](const Int3& node) { return bundle.length() * bundle.density(node); };
  double capacitance = element.capacitance.value_or(0);
  if (const double own = vacuum_permittivity / spread(bundle.nodes().first);
      replaces && capacitance > 0 && capacitance < own) {
    warnings.push_back({"capacitance-skipped",
                        fmt::format("{}the capacitance of {} is left out, since its cells alone have more: {:.3g} F. "
                                    "Make the cells around it narrower.",
                                    element.origin.prefix(), item, own)});
    capacitance = 0;
  }
  const double kept = replaces ? 0 : 1;
  filling.substances.edit(bundle.edges(), [&](Substance& substance, const Int3& node) {
    double& permittivity = substance.permittivity[axis];
    double& conductivity = substance.conductivity[axis];
    if (capacitance > 0) permittivity = kept * permittivity + capacitance * spread(node) / vacuum_permittivity;
    if (element.resistance > 0.0) conductivity = kept * conductivity + spread(node) / *element.resistance;
  });
  filling.set_metal(bundle.edges(), axis, element.resistance == 0.0);
  if (element.end_caps) bundle.cap_ends(filling);
}

bool meet(const NodeBox& a, const NodeBox& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.last[axis] < b.first[axis] || b.last[axis] < a.first[axis]) return false;
  }
  return true;
}

bool touches_conductor(const YeeGrid& grid, const Filling& filling, const Int3& node) {
  constexpr double least_conductivity = 1;  // S/m: above that of any substrate.
  const auto is_metal = [&](WallSide wall) { return grid.kind(wall) == WallKind::pec; };
  for (int axis = 0; axis < 3; ++axis) {
    for (const int back : {0, 1}) {
      Edge edge{node, axis};
      edge.node[axis] -= back;
      if (!grid.exists(edge)) continue;
      if (filling.is_metal(edge) || std::ranges::any_of(grid.walls_under(edge), is_metal) ||
          filling.substances.at(edge.node).conductivity[axis] >= least_conductivity) {
        return true;
      }
    }
  }
  return false;
}

/// Says which end of the port or element in `box` meets no conductor and no other port or element, if one does not.
std::optional<std::string> loose_end(const Model& model, const YeeGrid& grid, const Filling& filling, const Box& box,
                                     const Bundle& bundle) {
  for (const int side : {0, 1}) {
    const NodeBox face = bundle.end(side);
    const auto joins = [&](const auto& part) {
      return !(part.box.from == box.from && part.box.to == box.to) && meet(face, grid.nearest(part.box));
    };
    bool touches = std::ranges::any_of(model.elements, joins) || std::ranges::any_of(model.ports, joins);
    face.for_each([&](const Int3& node) { touches = touches || touches_conductor(grid, filling, node); });
    if (touches) continue;
    const int axis = bundle.axis();
    return fmt::format("touches no conductor at its end {} = {}, so no current could flow", axis_names[axis],
                       describe_length(model, grid[axis].lines[face.first[axis]]));
  }
  return std::nullopt;
}

/// Places the ports together, since one may end on another.
class PortPlacer {
 public:
  PortPlacer(const Model& model, const YeeGrid& grid, Filling& filling)
      : model_(model), grid_(grid), filling_(filling) {}

  void place(Discretisation& result) {
    std::vector<Bundle> bundles;
    bundles.reserve(model_.ports.size());
    for (const Port& port : model_.ports) bundles.push_back(locate(port));
    for (std::size_t number = 0; number < bundles.size(); ++number)
      require_contacts(model_.ports[number], bundles[number]);
    for (const Bundle& bundle : bundles) bundle.cap_ends(filling_);
    for (std::size_t number = 0; number < bundles.size(); ++number) add_resistor(model_.ports[number], bundles[number]);
    // A source's strength depends on all the loss on its edges, so it comes after every resistor.
    for (std::size_t number = 0; number < bundles.size(); ++number)
      connect(model_.ports[number], bundles[number], result);
  }

 private:
  [[nodiscard]] std::string item(const Port& port) const { return describe_item(model_, "port", port.name, port.box); }

  [[nodiscard]] Bundle locate(const Port& port) const {
    const Box box = bounds(snap(port.box, grid_, model_.time_domain.conventions));
    if (!grid_.holds(box.from) || !grid_.holds(box.to))
      throw InputError(port.origin, outside_grid(model_, grid_, item(port)));
    Bundle bundle(grid_, box, port.direction.axis, false);
    if (bundle.is_empty()) throw InputError(port.origin, too_short(item(port), port.direction.axis));
    return bundle;
  }

  [[nodiscard]] bool is_shorted(const Edge& edge) const {
    return filling_.is_metal(edge) || grid_.is_on_closed_wall(edge);
  }

  void require_contacts(const Port& port, const Bundle& bundle) const {
    if (const auto fault = loose_end(model_, grid_, filling_, port.box, bundle)) {
      throw InputError(port.origin,
                       fmt::format("{} {}.\nLet it run from one conductor to another, and check its direction.",
                                   item(port), *fault));
    }
  }

  /// The length of the column through a node, less any part in metal.
  [[nodiscard]] double gap(const Bundle& bundle, Int3 node) const {
    const int axis = bundle.axis();
    double length = 0;
    for (node[axis] = bundle.nodes().first[axis]; node[axis] < bundle.nodes().last[axis]; ++node[axis]) {
      if (!is_shorted({node, axis})) length += grid_.length({node, axis});
    }
    return length;
  }

  void add_resistor(const Port& port, const Bundle& bundle) {
    std::map<Int3, double> gaps;
    bundle.end(0).for_each([&](const Int3& node) {
      gaps[node] = gap(bundle, node);
      if (gaps[node] > 0) return;
      Vec3 point{};
      for (int axis = 0; axis < 3; ++axis) point[axis] = grid_[axis].lines[node[axis]];
      throw InputError(port.origin, fmt::format("{} is shorted: metal or a wall runs along its whole length from {}.\n"
                                                "Leave a gap in the conductor for it, or move it.",
                                                item(port), describe_point(model_, point)));
    });
    const int axis = bundle.axis();
    filling_.substances.edit(bundle.edges(), [&](Substance& substance, Int3 node) {
      node[axis] = bundle.nodes().first[axis];
      substance.conductivity[axis] += gaps.at(node) * bundle.density(node) / port.impedance;
    });
  }

  /// The source is the current U / R beside the resistor. It is spread with the weights by which the voltage is
  /// read, and that makes the ports reciprocal.
  void connect(const Port& port, const Bundle& bundle, Discretisation& result) const {
    Scheme& scheme = result.scheme;
    const int waveform = static_cast<int>(result.waveforms.size());
    result.waveforms.emplace_back();
    result.ports.push_back({waveform, static_cast<int>(scheme.probes.size())});
    Probe& voltage = scheme.probes.emplace_back();
    bundle.edges().for_each([&](const Int3& node) {
      const Edge edge{node, bundle.axis()};
      if (is_shorted(edge)) return;
      const double density = port.direction.sign * bundle.density(node) / port.impedance;
      scheme.drives.push_back({edge, density * filling_.response_to_current(edge, scheme.timestep), waveform});
      voltage.terms.push_back({edge, -port.direction.sign * bundle.share(node) * grid_.length(edge)});
    });
  }

  const Model& model_;
  const YeeGrid& grid_;
  Filling& filling_;
};

}  // namespace

void place_elements(const Model& model, const YeeGrid& grid, Filling& filling, std::vector<Warning>& warnings) {
  // Before any is placed, since its own end caps would pass for a conductor.
  for (const Element& element : model.elements) {
    if (!model.time_domain.conventions.strict_conductors) break;
    const Bundle bundle(grid, element.box, element.direction.axis, false);
    if (const auto fault = loose_end(model, grid, filling, element.box, bundle)) {
      warnings.push_back(
          {"element-loose", fmt::format("{}{} {}. Let it run from one conductor to another.", element.origin.prefix(),
                                        describe_item(model, "element", element.name, element.box), *fault)});
    }
  }
  for (const Element& element : model.elements) place_element(model, grid, element, filling, warnings);
}

void place_ports(const Model& model, const YeeGrid& grid, Filling& filling, Discretisation& result) {
  PortPlacer(model, grid, filling).place(result);
}

}  // namespace fieldfare::fdtd
