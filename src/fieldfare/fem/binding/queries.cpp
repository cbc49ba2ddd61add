#include "fieldfare/fem/binding/queries.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/device/scan.hpp"

namespace fieldfare::fem {
namespace {

template <class Flagger>
std::vector<int> list_flagged(Stream& stream, Index count, Flagger flagger) {
  Buffer<int> flags(stream, count + 1, unset);
  flagger.flags = flags.view();
  for_each(stream, count, flagger);
  Buffer<int> list(stream, scan_to_total(stream, flags.view()), unset);
  if (list.size() > 0) for_each(stream, count, ListFlagged{flags.view(), list.view()});
  return to_host(list);
}

template <std::size_t kWidth>
std::vector<int> flattened(const std::vector<std::array<int, kWidth>>& rows) {
  std::vector<int> numbers(rows.size() * kWidth);
  for (auto next = numbers.begin(); const auto& row : rows) next = std::ranges::copy(row, next).out;
  return numbers;
}

}  // namespace

void make_set(std::vector<int>& list) {
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
}

void merge_into(std::vector<int>& set, const std::vector<int>& more) {
  std::vector<int> merged;
  std::ranges::set_union(set, more, std::back_inserter(merged));
  set = std::move(merged);
}

std::vector<int> corners_of(Stream& stream, const mesh::Topology& topology, int dimension,
                            const std::vector<int>& entities) {
  if (dimension == 3) return flattened(gather(stream, topology.cell_vertices, entities));
  if (dimension == 2) return flattened(gather(stream, topology.face_vertices, entities));
  return dimension == 1 ? flattened(gather(stream, topology.edge_vertices, entities)) : entities;
}

std::vector<int> vertices_of(Stream& stream, const mesh::Topology& topology, const Entities& entities) {
  std::vector<bool> seen(topology.vertex_count());
  std::vector<int> vertices;
  for (int dimension = 0; dimension <= 3; ++dimension) {
    for (const int vertex : corners_of(stream, topology, dimension, entities[dimension])) {
      if (!seen[vertex]) vertices.push_back(vertex);
      seen[vertex] = true;
    }
  }
  make_set(vertices);
  return vertices;
}

std::vector<int> outer_faces(Stream& stream, const mesh::Topology& topology, const std::vector<int>& faces) {
  const std::vector<mesh::Int2> cells = gather(stream, topology.face_cells, faces);
  std::vector<int> outer;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (cells[i][1] == mesh::none) outer.push_back(faces[i]);
  }
  return outer;
}

std::vector<bool> pieces_with(Stream& stream, const mesh::Topology& topology, const Entities& entities) {
  if (topology.pieces.size() == 1) return {!entities[2].empty() || !entities[3].empty()};
  std::vector<int> cells = entities[3];
  for (const mesh::Int2& pair : gather(stream, topology.face_cells, entities[2])) cells.push_back(pair[0]);
  std::vector<bool> found(topology.pieces.size());
  for (const int piece : gather(stream, topology.cell_piece, cells)) found[piece] = true;
  return found;
}

Box bounds_of(Stream& stream, const mesh::Topology& topology) {
  Buffer<double> largest(stream, 6, unset);
  max_each(stream, topology.vertex_count(), SignedCoordinate{topology.vertices.view()}, largest.view());
  const std::vector<double> found = to_host(largest);
  return {{-found[3], -found[4], -found[5]}, {found[0], found[1], found[2]}};
}

std::vector<int> entities_in(Stream& stream, const mesh::Topology& topology, int dimension, const Box& box, Lying how) {
  const std::array counts{topology.vertex_count(), topology.edge_count(), topology.face_count(), topology.cell_count()};
  return list_flagged(stream, counts[dimension],
                      FlagInBox{topology.view(), dimension, box.from, box.to, how != Lying::wholly});
}

std::vector<Joint> joints_of(Stream& stream, const mesh::Topology& topology) {
  if (topology.pieces.size() == 1) return {};
  const std::vector<int> vertices =
      list_flagged(stream, topology.vertex_count(), FlagJoints{topology.view(), topology.cell_piece.view()});
  if (vertices.empty()) return {};
  const std::vector<Vec3> points = gather(stream, topology.vertices, vertices);
  const std::vector<int> starts = to_host(topology.star_starts);
  std::vector<int> places;
  for (const int vertex : vertices) places.append_range(std::views::iota(starts[vertex], starts[vertex + 1]));
  const std::vector<int> pieces = gather(stream, topology.cell_piece, gather(stream, topology.star_cells, places));
  std::vector<Joint> joints;
  auto next = pieces.begin();
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const auto end = next + (starts[vertices[i] + 1] - starts[vertices[i]]);
    joints.push_back({points[i], {std::exchange(next, end), end}});
    make_set(joints.back().pieces);
  }
  return joints;
}

}  // namespace fieldfare::fem
