#include "fieldfare/fdtd/discretise/lumped.hpp"

#include <format>

#include "fieldfare/fdtd/discretise/bundle.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// Places the ports together, since one may end on another.
class PortPlacer {
 public:
  PortPlacer(const Model& model, const YeeGrid& grid, Filling& filling)
      : model_(model), grid_(grid), filling_(filling) {}

  void place(Discretisation& result) {
    std::vector<std::pair<const Port&, Bundle>> ports;
    for (const Port& port : model_.ports) {
      if (port.kind == PortKind::lumped) ports.emplace_back(port, locate(port));
    }
    for (const auto& [port, bundle] : ports) require_contacts(port, bundle);
    for (const auto& [port, bundle] : ports) bundle.cap_ends(filling_);
    for (const auto& [port, bundle] : ports) add_resistor(port, bundle);
    // A source's strength depends on all the loss on its edges, so it comes after every resistor.
    for (const auto& [port, bundle] : ports) connect(port, bundle, result);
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
                       std::format("{} {}.\nLet it run from one conductor to another, and check its direction.",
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
      throw InputError(port.origin, std::format("{} is shorted: metal or a wall runs along its whole length from {}.\n"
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

void place_ports(const Model& model, const YeeGrid& grid, Filling& filling, Discretisation& result) {
  PortPlacer(model, grid, filling).place(result);
}

}  // namespace fieldfare::fdtd
