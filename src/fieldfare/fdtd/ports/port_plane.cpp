#include "fieldfare/fdtd/ports/port_plane.hpp"

#include <format>

#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {

PortPlane::PortPlane(const Model& model, const Port& port, const YeeGrid& grid, const Scheme& scheme)
    : direction_(port.direction),
      nodes_(grid.nearest(port.box)),
      domain_(grid.nearest(grid.domain())),
      label_(
          std::format("{}the wave port \"{}\" at {}", port.origin.prefix(), port.name, describe_box(model, port.box))) {
  const YeeAxis& lines = grid[normal()];
  const int plane = layer(0).line;
  const int behind = sign() > 0 ? plane - lines.first : lines.last - plane;
  on_outer_face_ = behind == 0 && grid.kind({normal(), sign() > 0 ? 0 : 1}) == WallKind::open;
  const auto fail = [&](const std::string& fault) { throw InputError(label_ + " " + fault); };
  if (!on_outer_face_ && (behind == 0 || behind == lines.last - lines.first)) {
    fail("lies within half a cell of a wall.\nMove it onto the wall, or put a grid line on its plane.");
  }
  for (const int along : {0, 1}) {
    wraps_[along] = scheme.axes[axis(along)].periodic && cells(along) == scheme.nodes(axis(along)) - 1;
    for (const int side : {0, 1}) open_[along][side] = grid.kind({axis(along), side}) == WallKind::open;
    if (cells(along) > 0) continue;
    fail(std::format("covers no cell along {}.\nLet its box cover the guide's cross-section, inside the domain.",
                     axis_names[axis(along)]));
  }
}

int PortPlane::room(int along, int side) const {
  const int across = axis(along);
  return side == 0 ? nodes_.first[across] - domain_.first[across] : domain_.last[across] - nodes_.last[across];
}

void PortPlane::widen(int along, int side) { side == 0 ? --nodes_.first[axis(along)] : ++nodes_.last[axis(along)]; }

Layer PortPlane::layer(int depth) const {
  const int line = nodes_.first[normal()] + sign() * depth;
  return {line, sign() > 0 ? line : line - 1};
}

Edge PortPlane::edge(const Spot& spot, int component, const Layer& layer) const {
  Edge edge{.component = component};
  for (const int along : {0, 1}) edge.node[axis(along)] = line(spot, along);
  edge.node[normal()] = is_staggered(component, normal()) ? layer.cell : layer.line;
  return edge;
}

NodeBox PortPlane::nodes(int from, int to) const {
  NodeBox box = nodes_;
  box.first[normal()] = std::min(from, to);
  box.last[normal()] = std::max(from, to);
  return box;
}

Spot PortPlane::spot_of(const Int3& node) const {
  return {node[axis(0)] - nodes_.first[axis(0)], node[axis(1)] - nodes_.first[axis(1)]};
}

int PortPlane::number(Spot spot) const {
  for (const int along : {0, 1}) {
    if (wraps_[along]) spot[along] = (spot[along] + cells(along)) % cells(along);
  }
  return spot[1] * (cells(0) + 1) + spot[0];
}

int PortPlane::cell(Spot spot) const {
  for (const int along : {0, 1}) {
    if (!wraps_[along] && (spot[along] < 0 || spot[along] >= cells(along))) return -1;
  }
  return number(spot);
}

}  // namespace fieldfare::fdtd
