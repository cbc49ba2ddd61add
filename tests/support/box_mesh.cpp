#include "support/box_mesh.hpp"

#include <algorithm>
#include <random>
#include <string>

namespace fieldfare::testing {
namespace {

/// Visits the points of a lattice, x fastest.
template <class Visit>
void for_lattice(const Int3& counts, const Visit& visit) {
  for (int z = 0; z < counts[2]; ++z) {
    for (int y = 0; y < counts[1]; ++y) {
      for (int x = 0; x < counts[0]; ++x) visit(Int3{x, y, z});
    }
  }
}

/// The nodes of all cells form one lattice, `order` times finer than that of the bricks.
class BoxBuilder {
 public:
  explicit BoxBuilder(const BoxMesh& box) : box_(box) {
    for (int axis = 0; axis < 3; ++axis) counts_[axis] = box.bricks[axis] * box.order + 1;
    mesh_.nodes.resize(std::size_t{1} * counts_[0] * counts_[1] * counts_[2]);
    mesh_.cells.width = mesh::nodes_of_order(box.order);
    for (const char* side : {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"})
      mesh_.groups.push_back({.dimension = 2, .tag = static_cast<int>(mesh_.groups.size()) + 1, .name = side});
  }

  mesh::Mesh build() && {
    std::mt19937 random(box_.seed);
    for_lattice({box_.bricks[0] + 1, box_.bricks[1] + 1, box_.bricks[2] + 1},
                [&](const Int3& vertex) { place_vertex(vertex, random); });
    for_lattice(box_.bricks, [&](const Int3& brick) { add_brick(brick); });
    if (box_.map) std::ranges::transform(mesh_.nodes, mesh_.nodes.begin(), box_.map);
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] int node_of(const Int3& vertex) const {
    return box_.order * ((vertex[2] * counts_[1] + vertex[1]) * counts_[0] + vertex[0]);
  }

  [[nodiscard]] int region_of(const Int3& brick) const {
    if (!box_.region) return 1;
    Vec3 middle{};
    for (int axis = 0; axis < 3; ++axis)
      middle[axis] = (std::clamp(brick[axis], 0, box_.bricks[axis] - 1) + 0.5) / box_.bricks[axis] * box_.size[axis];
    return box_.region(middle);
  }

  /// Whether a side or a border between regions crosses the axis at the vertex.
  [[nodiscard]] bool is_held(const Int3& vertex, int axis) const {
    bool held = vertex[axis] == 0 || vertex[axis] == box_.bricks[axis];
    for (int quadrant = 0; quadrant < 4 && !held; ++quadrant) {
      Int3 brick = vertex;
      brick[next_axis(axis)] -= quadrant % 2;
      brick[next_axis(axis, 2)] -= quadrant / 2;
      const int ahead = region_of(brick);
      --brick[axis];
      held = region_of(brick) != ahead;
    }
    return held;
  }

  void place_vertex(const Int3& vertex, std::mt19937& random) {
    for (int axis = 0; axis < 3; ++axis) {
      const double shift = box_.jitter * std::uniform_real_distribution(-1.0, 1.0)(random);
      const double along = vertex[axis] + (shift == 0 || is_held(vertex, axis) ? 0 : shift);
      mesh_.nodes[node_of(vertex)][axis] = along / box_.bricks[axis] * box_.size[axis];
    }
  }

  /// A cell for each way from the brick's lowest corner to its highest.
  void add_brick(const Int3& brick) {
    const int region = region_of(brick);
    for (int tag = static_cast<int>(mesh_.groups.size()) - 5; tag <= region; ++tag)
      mesh_.groups.push_back({.dimension = 3, .tag = tag, .name = "region " + std::to_string(tag)});
    Int3 way{0, 1, 2};
    do {
      Int3 vertex = brick;
      mesh::Int4 corners{node_of(vertex)};
      for (int step = 0; step < 3; ++step) {
        ++vertex[way[step]];
        corners[step + 1] = node_of(vertex);
      }
      mesh_.groups[5 + region].elements.push_back(mesh_.cells.size());
      add_cell(corners);
      if (brick[way[2]] == 0) add_triangle(2 * way[2], {corners[0], corners[1], corners[2]});
      if (brick[way[0]] == box_.bricks[way[0]] - 1) add_triangle(2 * way[0] + 1, {corners[1], corners[2], corners[3]});
    } while (std::ranges::next_permutation(way).found);
  }

  void add_cell(const mesh::Int4& corners) {
    mesh_.cells.nodes.append_range(corners);
    for (int node = 4; node < mesh_.cells.width; ++node) {
      const mesh::Int4 weights = mesh::lattice_point(box_.order, node);
      int number = 0;
      Vec3 place{};
      for (int corner = 0; corner < 4; ++corner) {
        number += weights[corner] * (corners[corner] / box_.order);
        for (int axis = 0; axis < 3; ++axis)
          place[axis] += weights[corner] * mesh_.nodes[corners[corner]][axis] / box_.order;
      }
      mesh_.cells.nodes.push_back(number);
      mesh_.nodes[number] = place;
    }
  }

  void add_triangle(int side, const Int3& corners) {
    mesh_.groups[side].elements.push_back(mesh_.triangles.size());
    mesh_.triangles.nodes.append_range(corners);
  }

  const BoxMesh& box_;
  Int3 counts_{};
  mesh::Mesh mesh_;
};

}  // namespace

mesh::Mesh box_mesh(const BoxMesh& box) { return BoxBuilder(box).build(); }

}  // namespace fieldfare::testing
