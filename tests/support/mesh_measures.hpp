// Lengths, areas and volumes of a mesh's parts, by way of its topology.
#pragma once

#include <cmath>
#include <string_view>

#include "fieldfare/mesh/cell_map.hpp"
#include "fieldfare/mesh/search_kernels.hpp"
#include "fieldfare/mesh/topology.hpp"

namespace fieldfare::testing {

class MeasuredMesh {
 public:
  explicit MeasuredMesh(mesh::Mesh given) : mesh(std::move(given)), topology(mesh::build_topology(stream, mesh)) {}

  /// Of all groups with this name or tag. Volumes are of the curved cells; areas and lengths are between the corners.
  [[nodiscard]] double measure(int dimension, std::string_view name) const {
    double sum = 0;
    for (const int group : mesh::find_groups(mesh, name, {dimension}, {})) {
      for (const int member : topology.members[group]) sum += measure(dimension, member);
    }
    return sum;
  }

  [[nodiscard]] double volume() const {
    double sum = 0;
    for (int cell = 0; cell < topology.cell_count(); ++cell) sum += measure(3, cell);
    return sum;
  }

  Stream stream{Device::cpu(1)};
  mesh::Mesh mesh;
  mesh::Topology topology;

 private:
  [[nodiscard]] double measure(int dimension, int member) const {
    const mesh::TopologyView view = topology.view();
    const auto from = [&](int a, int b) { return mesh::difference(view.vertices[b], view.vertices[a]); };
    const auto length = [](const Vec3& a) { return std::sqrt(mesh::inner(a, a)); };
    if (dimension == 0) return 1;
    if (dimension == 1) return length(from(view.edge_vertices[member][0], view.edge_vertices[member][1]));
    if (dimension == 2) {
      const auto [a, b, c] = view.face_vertices[member];
      return length(mesh::outer(from(a, b), from(a, c))) / 2;
    }
    const Vec3* nodes = view.nodes_if_curved(member);
    if (nodes == nullptr) return std::abs(mesh::corner_frame(view, member).determinant()) / 6;
    // A rule of degree 3, which is exact for cells of order 2.
    const mesh::CurvedMap map(view.order);
    double sum = -0.8 * map.middle(nodes).determinant();
    for (int corner = 0; corner < 4; ++corner) {
      mesh::Barycentric weights{1.0 / 6, 1.0 / 6, 1.0 / 6, 1.0 / 6};
      weights[corner] = 0.5;
      sum += 0.45 * map.frame(nodes, weights).determinant();
    }
    return std::abs(sum) / 6;
  }
};

}  // namespace fieldfare::testing
