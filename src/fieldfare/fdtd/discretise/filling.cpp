#include "fieldfare/fdtd/discretise/filling.hpp"

#include <cmath>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/overlay.hpp"
#include "fieldfare/fdtd/discretise/response.hpp"

namespace fieldfare::fdtd {
namespace {

/// `rate` is the conductivity over the constant of vacuum.
Response response(double relative, double rate, double timestep) {
  const double half_loss = rate * timestep / (2 * relative);
  return {2 * half_loss / (1 + half_loss), 1 / (relative * (1 + half_loss))};
}

Medium medium_of(const Substance& substance, MetalMask mask, double timestep) {
  Medium medium;
  for (int axis = 0; axis < 3; ++axis) {
    medium[electric(axis)] =
        response(substance.permittivity[axis], substance.conductivity[axis] / vacuum_permittivity, timestep);
    medium[magnetic(axis)] =
        response(substance.permeability[axis], substance.magnetic_conductivity[axis] / vacuum_permeability, timestep);
  }
  for (int component = 0; component < component_count; ++component) {
    if ((mask & metal_bit(component)) != 0) medium[component] = {.loss = 1, .gain = 0};
  }
  return medium;
}

void load(Substance& substance, int component, const Loading& loading, double share) {
  const int axis = component % 3;
  if (is_electric(component)) {
    substance.permittivity[axis] += share * loading.constant;
    substance.conductivity[axis] += share * loading.rate * vacuum_permittivity;
  } else {
    substance.permeability[axis] += share * loading.constant;
    substance.magnetic_conductivity[axis] += share * loading.rate * vacuum_permeability;
  }
}

/// The components whose centres lie in a plane of nodes.
std::array<int, 3> components_in_plane(int axis) {
  return {electric(next_axis(axis)), electric(next_axis(axis, 2)), magnetic(axis)};
}

void join_metal(NodeMap<MetalMask>& metal, int axis) {
  join_ends(metal, axis, [&](MetalMask& mask, MetalMask twin) {
    for (const int component : components_in_plane(axis)) mask |= twin & metal_bit(component);
  });
}

/// Capacitances and currents across the seam add up, and so do reluctances along it.
void join_seam(Filling& filling, int axis, double lower_share) {
  join_metal(filling.metal, axis);
  const auto blend = [&](double& lower, double upper) { lower += (upper - lower) * (1 - lower_share); };
  join_ends(filling.substances, axis, [&](Substance& substance, const Substance& twin) {
    for (const int across : {next_axis(axis), next_axis(axis, 2)}) {
      blend(substance.permittivity[across], twin.permittivity[across]);
      blend(substance.conductivity[across], twin.conductivity[across]);
    }
    blend(substance.magnetic_conductivity[axis], twin.magnetic_conductivity[axis]);
    double& permeability = substance.permeability[axis];
    if (permeability != twin.permeability[axis])
      permeability = 1 / (lower_share / permeability + (1 - lower_share) / twin.permeability[axis]);
  });
  if (!filling.circuit_numbers) return;
  CircuitBook& book = filling.circuits;
  join_ends(*filling.circuit_numbers, axis, [&](CircuitNumbers& numbers, const CircuitNumbers& twin) {
    for (const int component : components_in_plane(axis)) {
      if (numbers[component] == twin[component]) continue;
      const std::uint32_t lower = book.add(0, book[numbers[component]], lower_share);
      numbers[component] = book.add(lower, book[twin[component]], 1 - lower_share);
    }
  });
}

MediumMap media_of(const Filling& filling, double timestep) {
  NodeMap<Medium> map = overlay(filling.substances, filling.metal, [&](const Substance& substance, MetalMask mask) {
    return medium_of(substance, mask, timestep);
  });
  std::vector<Circuit> circuits{{}};
  if (filling.circuit_numbers) {
    std::map<std::uint32_t, Index> in_use{{0, 0}};
    map = overlay(map, *filling.circuit_numbers, [&](Medium medium, const CircuitNumbers& numbers) {
      for (int component = 0; component < component_count; ++component) {
        if (medium[component].gain == 0) continue;
        const auto [entry, is_new] = in_use.try_emplace(numbers[component], std::ssize(circuits));
        if (is_new) circuits.push_back(in_steps(filling.circuits[numbers[component]], timestep));
        medium[component].circuit = entry->second;
      }
      return medium;
    });
  }
  return {std::move(map.values).release(), std::move(map.rows).release(), std::move(map.row_of), std::move(circuits)};
}

/// A node, and the share of an edge's dual cell that it holds.
struct Portion {
  Int3 node{};
  double share = 1;
};

/// The edge itself comes first, and its twins across any seams follow.
std::vector<Portion> parts_of(const Filling& filling, const Edge& edge) {
  std::vector<Portion> parts{{edge.node}};
  for (int axis = 0; axis < 3; ++axis) {
    const int last = filling.substances.shape[axis] - 1;
    if (!filling.seams[axis] || is_staggered(edge.component, axis) || edge.node[axis] % last != 0) continue;
    const double own = edge.node[axis] == 0 ? *filling.seams[axis] : 1 - *filling.seams[axis];
    for (std::size_t number = 0, count = parts.size(); number < count; ++number) {
      Portion twin{parts[number].node, parts[number].share * (1 - own)};
      twin.node[axis] = last - edge.node[axis];
      parts[number].share *= own;
      parts.push_back(twin);
    }
  }
  return parts;
}

}  // namespace

double rounded_share(double share, int digits) {
  int exponent = 0;
  const double mantissa = std::frexp(share, &exponent);
  return std::ldexp(std::round(std::ldexp(mantissa, digits)), exponent - digits);
}

void Filling::join_periodic_walls(const YeeGrid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.kind({axis, 0}) != WallKind::periodic) continue;
    const YeeAxis& lines = grid[axis];
    seams[axis] = lines.cell(0) / (lines.cell(0) + lines.cell(lines.nodes() - 2));
    join_metal(metal, axis);
  }
}

bool Filling::is_metal(const Edge& edge) const {
  return ((metal.at(edge.node) | (foils ? foils->at(edge.node) : 0)) & metal_bit(edge.component)) != 0;
}

void Filling::set_metal(const NodeBox& nodes, int component, bool is_metal) {
  std::vector<NodeBox> boxes{nodes};
  for (int axis = 0; axis < 3; ++axis) {
    if (!seams[axis] || is_staggered(component, axis)) continue;
    const int last = metal.shape[axis] - 1;
    for (NodeBox twin : std::vector(boxes)) {
      if ((twin.first[axis] == 0) == (twin.last[axis] == last)) continue;
      twin.first[axis] = twin.last[axis] = twin.first[axis] == 0 ? last : 0;
      boxes.push_back(twin);
    }
  }
  for (const NodeBox& box : boxes) {
    metal.edit(box,
               [&](MetalMask& mask) { mask = is_metal ? mask | metal_bit(component) : mask & ~metal_bit(component); });
  }
}

void Filling::add(const NodeMap<Shares>& shares, const std::array<Loading, component_count>& loadings) {
  substances = overlay(substances, shares, [&](Substance substance, const Shares& share) {
    for (int component = 0; component < component_count; ++component)
      load(substance, component, loadings[component], share[component]);
    return substance;
  });
  if (std::ranges::all_of(loadings, &Circuit::empty, &Loading::circuit)) return;
  if (!circuit_numbers) circuit_numbers = uniform_map<CircuitNumbers>(substances.shape);
  circuit_numbers = overlay(*circuit_numbers, shares, [&](CircuitNumbers numbers, const Shares& share) {
    for (int component = 0; component < component_count; ++component)
      numbers[component] = circuits.add(numbers[component], loadings[component].circuit, share[component]);
    return numbers;
  });
}

void Filling::add(const NodeBox& nodes, int component, const Loading& loading,
                  const std::function<double(const Int3&)>& share) {
  substances.edit(nodes,
                  [&](Substance& substance, const Int3& node) { load(substance, component, loading, share(node)); });
  if (loading.circuit.empty()) return;
  if (!circuit_numbers) circuit_numbers = uniform_map<CircuitNumbers>(substances.shape);
  circuit_numbers->edit(nodes, [&](CircuitNumbers& numbers, const Int3& node) {
    numbers[component] = circuits.add(numbers[component], loading.circuit, share(node));
  });
}

double Filling::response_to_current(const Edge& edge, double timestep) const {
  const std::vector<Portion> parts = parts_of(*this, edge);
  double inertia = 0;
  for (const auto& [node, share] : parts) {
    const double gain = medium_of(substances.at(node), metal.at(node), timestep)[edge.component].gain;
    if (gain == 0) return 0;
    const std::uint32_t number = circuit_numbers ? circuit_numbers->at(node)[edge.component] : 0;
    inertia += share / prompt_gain(gain, in_steps(circuits[number], timestep));
  }
  return -parts[0].share / inertia * timestep / vacuum_permittivity;
}

MediumMap Filling::media(double timestep) const {
  if (seams == decltype(seams){}) return media_of(*this, timestep);
  Filling joined = *this;
  for (int axis = 0; axis < 3; ++axis) {
    if (seams[axis]) join_seam(joined, axis, *seams[axis]);
  }
  return media_of(joined, timestep);
}

}  // namespace fieldfare::fdtd
