// What the edges of a grid are made of, while lumped parts and sources may still change it.
//
// Each end of a periodic axis holds its own half cell, as if it were a magnetic wall. The halves are put together
// only in `media` and `response_to_current`.
#pragma once

#include <functional>
#include <optional>

#include "fieldfare/fdtd/discretise/circuits.hpp"
#include "fieldfare/fdtd/discretise/metal.hpp"

namespace fieldfare::fdtd {

/// How much of a loading each component of a node takes.
using Shares = std::array<double, component_count>;
using CircuitNumbers = std::array<std::uint32_t, component_count>;

/// To so many binary digits, so that edges which are all but alike share a circuit.
double rounded_share(double share, int digits = 12);

struct Filling {
  NodeMap<Substance> substances;
  NodeMap<MetalMask> metal;  ///< Held at zero.
  /// Not held at zero, but of so high a conductivity that they count as metal.
  std::optional<NodeMap<MetalMask>> foils;
  std::optional<NodeMap<CircuitNumbers>> circuit_numbers;
  CircuitBook circuits;
  /// For each periodic axis, the share of the seam's dual cell that lies at the lower end.
  std::array<std::optional<double>, 3> seams;
  /// The substances before sheets, elements and absorbers changed them. Kept only for dumps of J, D and B.
  std::optional<NodeMap<Substance>> materials;

  /// Finds the seams, and lets metal on either side of one hold for both.
  void join_periodic_walls(const YeeGrid& grid);

  [[nodiscard]] bool is_metal(const Edge& edge) const;
  void set_metal(const NodeBox& nodes, int component, bool is_metal = true);

  /// Adds to each edge its share of the loading for its component.
  void add(const NodeMap<Shares>& shares, const std::array<Loading, component_count>& loadings);
  void add(const NodeBox& nodes, int component, const Loading& loading,
           const std::function<double(const Int3&)>& share);

  /// What an electric edge gains in one step from a current density of 1 A/m^2 along it.
  [[nodiscard]] double response_to_current(const Edge& edge, double timestep) const;
  /// Holds only the media, rows and circuits that are in use.
  [[nodiscard]] MediumMap media(double timestep) const;
};

}  // namespace fieldfare::fdtd
