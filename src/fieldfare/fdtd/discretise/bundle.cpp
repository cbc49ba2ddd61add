#include "fieldfare/fdtd/discretise/bundle.hpp"

#include <format>

#include "fieldfare/model/constitutive.hpp"
#include "fieldfare/model/describe.hpp"

namespace fieldfare::fdtd {
namespace {

bool meet(const NodeBox& a, const NodeBox& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.last[axis] < b.first[axis] || b.last[axis] < a.first[axis]) return false;
  }
  return true;
}

bool touches_conductor(const YeeGrid& grid, const Filling& filling, const Int3& node) {
  constexpr double least_conductivity = 1;  // S/m: above that of any substrate.
  const auto is_metal = [&](WallSide wall) { return conducts(grid.kind(wall)); };
  for (int axis = 0; axis < 3; ++axis) {
    for (const int back : {0, 1}) {
      Edge edge{node, axis};
      edge.node[axis] -= back;
      if (const int cells = grid[axis].nodes() - 1; filling.seams[axis])
        edge.node[axis] = (edge.node[axis] + cells) % cells;
      if (!grid.exists(edge)) continue;
      if (filling.is_metal(edge) || std::ranges::any_of(grid.walls_under(edge), is_metal) ||
          filling.substances.at(edge.node).conductivity[axis] >= least_conductivity) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::string too_short(const std::string& item, int axis) {
  return std::format(
      "{} is shorter than a cell along {}, so it has no edge.\n"
      "Put a grid line at each of its ends, or check its direction.",
      item, axis_names[axis]);
}

std::optional<std::string> loose_end(const Model& model, const YeeGrid& grid, const Filling& filling, const Box& box,
                                     const Bundle& bundle) {
  const int axis = bundle.axis();
  if (filling.seams[axis] && bundle.edges_in_series() == grid[axis].nodes() - 1)
    return std::nullopt;  // It meets itself.
  const std::vector<Gap> gaps = lumped_gaps(model);
  for (const int side : {0, 1}) {
    const NodeBox face = bundle.end(side);
    const auto joins = [&](const Gap& other) {
      return !(other.box.from == box.from && other.box.to == box.to) && meet(face, grid.nearest(other.box));
    };
    bool touches = std::ranges::any_of(gaps, joins);
    face.for_each([&](const Int3& node) { touches = touches || touches_conductor(grid, filling, node); });
    if (touches) continue;
    return std::format("touches no conductor at its end {} = {}, so no current could flow", axis_names[axis],
                       describe_length(model, grid[axis].lines[face.first[axis]]));
  }
  return std::nullopt;
}

}  // namespace fieldfare::fdtd
