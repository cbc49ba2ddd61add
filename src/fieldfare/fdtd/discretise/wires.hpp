// Wires that are thinner than their cells, as chains of edges beside their true course.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// The centre line and radius of a wire, or of a cylinder that is at least as long as its radius. Holes play no part.
std::optional<Wire> as_wire(const Geometry& geometry);

/// Whether the body is a wire that the edges along its centre line can stand for, over most of its length.
bool is_thin_wire(const Geometry& geometry, const YeeGrid& grid);

/// The dual width at a line, with its image beyond a wall.
inline double full_width(const YeeAxis& axis, int line) { return (axis.cell(line - 1) + axis.cell(line)) / 2; }

/// A node on a wire's chain of edges.
struct Station {
  Int3 node{};
  Vec3 place{};  ///< Of the node.
  Vec3 point{};  ///< The point of the true wire that it stands for.
  double radius = 0;
};

/// Each station is one edge from the next.
using Chain = std::vector<Station>;

/// Thin wires that meet end to end make one chain, and so does a port or element of one column at the end of a wire.
std::vector<Chain> chain_wires(const Model& model, const YeeGrid& grid, const Scene& scene);

}  // namespace fieldfare::fdtd
