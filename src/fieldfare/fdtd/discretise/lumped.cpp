#include "fieldfare/fdtd/discretise/lumped.hpp"

#include <format>
#include <ranges>

#include "fieldfare/fdtd/discretise/bundle.hpp"
#include "fieldfare/geometry/bounds.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

/// One gap of a port. Each has the port's source behind an equal share of its conductance.
struct PortPart {
  const Port& port;
  Gap gap;
  double share = 1;
  Bundle bundle;
};

/// Places the ports together, since one may end on another.
class PortPlacer {
 public:
  PortPlacer(const Model& model, const YeeGrid& grid, Filling& filling)
      : model_(model), grid_(grid), filling_(filling) {}

  void place(Discretisation& result) {
    std::vector<std::vector<PortPart>> ports;
    for (const Port& port : model_.ports) {
      if (port.kind == PortKind::lumped) ports.push_back(locate(port));
    }
    for (const PortPart& part : std::views::join(ports)) require_contacts(part);
    for (const auto& parts : ports) report_opposed_parts(parts, result.warnings);
    for (const PortPart& part : std::views::join(ports)) part.bundle.cap_ends(filling_);
    for (const PortPart& part : std::views::join(ports)) add_resistor(part);
    // A source's strength depends on all the loss on its edges, so it comes after every resistor.
    for (const auto& parts : ports) connect(parts, result);
  }

 private:
  [[nodiscard]] std::string item(const Port& port, const Gap& gap) const {
    return describe_item(model_, "port", port.name, gap.box);
  }

  [[nodiscard]] std::vector<PortPart> locate(const Port& port) const {
    const std::vector<Gap> gaps = gaps_of(port);
    std::vector<PortPart> parts;
    for (const Gap& gap : gaps) {
      const Box box = bounds(snap(gap.box, grid_, model_.time_domain.conventions));
      if (!grid_.holds(box.from) || !grid_.holds(box.to))
        throw InputError(gap.origin, outside_grid(model_, grid_, item(port, gap)));
      const Bundle bundle(grid_, box, gap.direction.axis, false);
      if (bundle.is_empty()) throw InputError(gap.origin, too_short(item(port, gap), gap.direction.axis));
      parts.push_back({port, gap, 1 / static_cast<double>(gaps.size()), bundle});
    }
    return parts;
  }

  /// Whether metal runs straight on from the upper end of one to the lower end of the other.
  [[nodiscard]] bool is_joined_in_line(const Bundle& lower, const Bundle& upper) const {
    const int axis = lower.axis();
    Int3 node = lower.nodes().last;
    if (upper.axis() != axis || node[axis] > upper.nodes().first[axis]) return false;
    for (; node[axis] < upper.nodes().first[axis]; ++node[axis]) {
      if (!filling_.is_metal({node, axis})) return false;
    }
    return node == upper.end(0).last;
  }

  void report_opposed_parts(const std::vector<PortPart>& parts, std::vector<Warning>& warnings) const {
    for (const auto& [one, other] : std::views::cartesian_product(parts, parts)) {
      if (one.gap.direction.sign != other.gap.direction.sign || !is_joined_in_line(one.bundle, other.bundle)) continue;
      warnings.push_back(
          {"port-parts-opposed",
           std::format("{}the conductor between two parts of the port \"{}\" is the signal of one and the reference of "
                       "the other. To feed a coplanar line, give `parts` whose directions both point at its strip.",
                       one.port.origin.prefix(), one.port.name)});
      return;
    }
  }

  [[nodiscard]] bool is_shorted(const Edge& edge) const {
    return filling_.is_metal(edge) || grid_.is_on_closed_wall(edge);
  }

  void require_contacts(const PortPart& part) const {
    if (const auto fault = loose_end(model_, grid_, filling_, part.gap.box, part.bundle)) {
      throw InputError(part.gap.origin,
                       std::format("{} {}.\nLet it run from one conductor to another, and check its direction.",
                                   item(part.port, part.gap), *fault));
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

  void add_resistor(const PortPart& part) {
    const Bundle& bundle = part.bundle;
    std::map<Int3, double> gaps;
    bundle.end(0).for_each([&](const Int3& node) {
      gaps[node] = gap(bundle, node);
      if (gaps[node] > 0) return;
      Vec3 point{};
      for (int axis = 0; axis < 3; ++axis) point[axis] = grid_[axis].lines[node[axis]];
      throw InputError(part.gap.origin,
                       std::format("{} is shorted: metal or a wall runs along its whole length from {}.\n"
                                   "Leave a gap in the conductor for it, or move it.",
                                   item(part.port, part.gap), describe_point(model_, point)));
    });
    const int axis = bundle.axis();
    filling_.substances.edit(bundle.edges(), [&](Substance& substance, Int3 node) {
      node[axis] = bundle.nodes().first[axis];
      substance.conductivity[axis] += part.share * gaps.at(node) * bundle.density(node) / part.port.impedance;
    });
  }

  /// The source is the current U / R beside the resistor. It is spread with the weights by which the voltage is
  /// read, and that makes the ports reciprocal.
  void connect(const std::vector<PortPart>& parts, Discretisation& result) const {
    Scheme& scheme = result.scheme;
    const int waveform = static_cast<int>(result.waveforms.size());
    result.waveforms.emplace_back();
    result.ports.push_back({waveform, static_cast<int>(scheme.probes.size())});
    Probe& voltage = scheme.probes.emplace_back();
    for (const auto& [port, gap, share, bundle] : parts) {
      const double weight = gap.direction.sign * share;
      bundle.edges().for_each([&](const Int3& node) {
        const Edge edge{node, bundle.axis()};
        if (is_shorted(edge)) return;
        const double density = weight * bundle.density(node) / port.impedance;
        scheme.drives.push_back({edge, density * filling_.response_to_current(edge, scheme.timestep), waveform});
        voltage.terms.push_back({edge, -weight * bundle.share(node) * grid_.length(edge)});
      });
    }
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
