#include "fieldfare/fdtd/radiation/enclosure.hpp"

#include <format>

#include "fieldfare/fdtd/grid/wavelength.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {

std::vector<WallSide> Enclosure::faces() const {
  std::vector<WallSide> faces;
  for (int axis = 0; axis < 3; ++axis) {
    for (const int side : {0, 1}) {
      if (has_face[axis][side]) faces.push_back({axis, side});
    }
  }
  return faces;
}

std::vector<EdgePairs> edge_pairs(const Enclosure& enclosure) {
  std::vector<EdgePairs> all;
  for (const WallSide face : enclosure.faces()) {
    for (const int turns : {1, 2}) {
      EdgePairs pairs{face, next_axis(face.axis, turns), next_axis(face.axis, 3 - turns), enclosure.nodes,
                      (face.side == 1) == (turns == 1) ? 1.0 : -1.0};
      pairs.nodes.first[face.axis] = pairs.nodes.last[face.axis] = enclosure.line(face);
      --pairs.nodes.last[pairs.electric_axis];
      all.push_back(pairs);
    }
  }
  return all;
}

Enclosure enclose(const Model& model, const YeeGrid& grid, const std::optional<Box>& box, int margin,
                  const Origin& origin, const std::string& item) {
  Enclosure enclosure{grid.nearest(box.value_or(grid.domain()))};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [lower, upper] =
        enclosure.has_face[axis] = {absorbs(model.domain.walls[axis][0]), absorbs(model.domain.walls[axis][1])};
    int& first = enclosure.nodes.first[axis];
    int& last = enclosure.nodes.last[axis];
    first = lower ? std::max(first, grid[axis].first + margin) : grid[axis].first;
    last = upper ? std::min(last, grid[axis].last - margin) : grid[axis].last;
    if (first < last) continue;
    throw InputError(origin,
                     std::format("{} has no room along {}: its box must span a cell, and keep {} from each open "
                                 "wall of the domain, which spans {}.\nEnlarge the {}.",
                                 item, axis_names[axis], margin, describe_box(model, grid.domain()),
                                 box ? "box or the domain" : "domain"));
  }
  return enclosure;
}

std::string wall_name(WallSide wall) { return std::string(axis_names[wall.axis]) + (wall.side == 0 ? "min" : "max"); }

}  // namespace fieldfare::fdtd
