#include "fieldfare/fdtd/radiation/endless_ground.hpp"

#include "fieldfare/fdtd/discretise/node_map.hpp"

namespace fieldfare::fdtd {
namespace {

/// Metal, or a foil so conductive that the field on it is next to none.
bool is_shorted(const YeeGrid& grid, const MediumMap& media, const Edge& edge) {
  constexpr double most_gain = 1e-3;
  const auto [i, j, k] = edge.node;
  const Row& row = media.rows[media.row_of[Index{k} * grid[1].nodes() + j]];
  return media.media[value_at(row, i)][edge.component].gain < most_gain;
}

/// Whether the edges are shorted where a plane of the grid meets the faces of an enclosure.
bool shorts_rim(const YeeGrid& grid, const MediumMap& media, const Enclosure& enclosure, int normal, int line) {
  for (const WallSide face : enclosure.faces()) {
    if (face.axis == normal) continue;
    const int along = 3 - normal - face.axis;
    Edge edge{enclosure.nodes.first, electric(along)};
    edge.node[normal] = line;
    edge.node[face.axis] = enclosure.line(face);
    for (; edge.node[along] < enclosure.nodes.last[along]; ++edge.node[along]) {
      if (!is_shorted(grid, media, edge)) return false;
    }
  }
  return true;
}

/// The line of the ground's surface that is nearest to a face.
std::optional<int> ground_below(const YeeGrid& grid, const MediumMap& media, const Enclosure& surface, WallSide face) {
  const Enclosure domain{grid.nearest(grid.domain()), surface.has_face};
  const WallSide back{face.axis, 1 - face.side};
  const int inwards = 1 - 2 * face.side;
  const int end = domain.line(back) + (surface.has_face[back.axis][back.side] ? inwards : 0);
  for (int line = surface.line(face) + inwards; line != end; line += inwards) {
    if (shorts_rim(grid, media, domain, face.axis, line) && shorts_rim(grid, media, surface, face.axis, line))
      return line;
  }
  return std::nullopt;
}

RadiatingSpace in_front_of(const YeeGrid& grid, const RadiatingSpace& whole, WallSide wall, int line) {
  RadiatingSpace half{whole.surface, whole.mirrors, whole.contents.bounded_by(wall, line)};
  half.surface.has_face[wall.axis][wall.side] = false;
  (wall.side == 0 ? half.surface.nodes.first : half.surface.nodes.last)[wall.axis] = line;
  std::erase_if(half.mirrors, [&](const Mirror& mirror) { return mirror.front.axis == wall.axis; });
  half.mirrors.push_back({{wall.axis, 1 - 2 * wall.side}, grid[wall.axis].lines[line], Field::electric, true});
  return half;
}

}  // namespace

std::vector<RadiatingSpace> part_at_ground(const YeeGrid& grid, const MediumMap& media, const RadiatingSpace& whole) {
  std::vector<RadiatingSpace> sides;
  for (const WallSide face : whole.surface.faces()) {
    if (!sides.empty() && sides.front().mirrors.back().front.axis != face.axis) break;
    // A face that lies in the ground has no space in front of it.
    if (shorts_rim(grid, media, whole.surface, face.axis, whole.surface.line(face))) continue;
    if (const auto line = ground_below(grid, media, whole.surface, face))
      sides.push_back(in_front_of(grid, whole, {face.axis, 1 - face.side}, *line));
  }
  if (sides.empty()) sides.push_back(whole);
  return sides;
}

}  // namespace fieldfare::fdtd
