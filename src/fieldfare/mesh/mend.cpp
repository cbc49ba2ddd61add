#include "fieldfare/mesh/mend.hpp"

#include <algorithm>
#include <span>

#include "fieldfare/mesh/cell_map.hpp"

namespace fieldfare::mesh {
namespace {

/// Moves the cell's nodes by `share` of the way to their straight places if it is not sound, and says so.
bool straighten_if_unsound(Mesh& mesh, const CurvedMap& map, int cell, double share) {
  const int* own = mesh.cells[cell];
  std::array<Vec3, nodes_of_order(highest_order)> nodes{}, offsets{};
  for (int node = 0; node < mesh.cells.width; ++node) nodes[node] = mesh.nodes[own[node]];
  const Frame corners = straight_frame(nodes[0], nodes[1], nodes[2], nodes[3]);
  bool bends = false;
  for (int node = 4; node < mesh.cells.width; ++node) {
    offsets[node] = difference(nodes[node], map.straight_place(corners, node));
    bends = bends || is_off_place(corners, offsets[node]);
  }
  if (!bends) return false;
  const double middle = map.middle(nodes.data()).determinant() / corners.determinant();
  if (middle > 0.05 && map.distortion(nodes.data()).anywhere > 0.05) return false;
  for (int node = 4; node < mesh.cells.width; ++node) add_scaled(mesh.nodes[own[node]], -share, offsets[node]);
  return true;
}

}  // namespace

int mend_curved_cells(Mesh& mesh) {
  if (mesh.order() == 1) return 0;
  const CurvedMap map(mesh.order());
  // In which round each node last moved. Only cells with such a node need another look.
  std::vector<int> moved(mesh.nodes.size(), -1);
  for (int round = 0, changes = 1; changes > 0 && round < 100; ++round) {
    changes = 0;
    for (int cell = 0; cell < mesh.cells.size(); ++cell) {
      const std::span own(mesh.cells[cell] + 4, mesh.cells.width - 4);
      if (std::ranges::all_of(own, [&](int node) { return moved[node] < round - 1; })) continue;
      if (!straighten_if_unsound(mesh, map, cell, round < 12 ? 0.2 : 1)) continue;
      for (const int node : own) moved[node] = round;
      ++changes;
    }
  }
  return static_cast<int>(std::ranges::count_if(moved, [](int round) { return round >= 0; }));
}

}  // namespace fieldfare::mesh
