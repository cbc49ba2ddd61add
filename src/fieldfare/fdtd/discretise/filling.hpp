// What the edges of a grid are made of, while lumped parts and sources may still change it.
#pragma once

#include "fieldfare/fdtd/discretise/metal.hpp"

namespace fieldfare::fdtd {

struct Filling {
  NodeMap<Substance> substances;
  NodeMap<MetalMask> metal;

  [[nodiscard]] bool is_metal(const Edge& edge) const { return (metal.at(edge.node) & metal_bit(edge.component)) != 0; }
  void set_metal(const NodeBox& nodes, int component, bool is_metal = true);

  /// What an electric edge gains in one step from a current density of 1 A/m^2 along it.
  [[nodiscard]] double response_to_current(const Edge& edge, double timestep) const;
  /// Holds only the media and rows that are in use.
  [[nodiscard]] MediumMap media(double timestep) const;
};

}  // namespace fieldfare::fdtd
