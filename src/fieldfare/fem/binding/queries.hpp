// What the host asks of a mesh that lies on the device. Only the answers are copied.
#pragma once

#include <array>
#include <vector>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fem/binding/query_kernels.hpp"
#include "fieldfare/model/geometry.hpp"

namespace fieldfare::fem {

/// Vertices, edges, faces and cells, by dimension. Each list rises, with no repeats.
using Entities = std::array<std::vector<int>, 4>;

/// Makes a list rise, with no repeats.
void make_set(std::vector<int>& list);
/// Adds to such a list.
void merge_into(std::vector<int>& set, const std::vector<int>& more);

template <class T>
std::vector<T> gather(Stream& stream, const Buffer<T>& from, const std::vector<int>& places) {
  if (places.empty()) return {};
  const Buffer<int> on_device(stream, places);
  Buffer<T> values(stream, on_device.size(), unset);
  for_each(stream, values.size(), GatherAt<T>{from.view(), on_device.view(), values.view()});
  return to_host(values);
}

/// The `dimension + 1` vertices of one entity after another.
std::vector<int> corners_of(Stream& stream, const mesh::Topology& topology, int dimension,
                            const std::vector<int>& entities);
/// They rise, with no repeats.
std::vector<int> vertices_of(Stream& stream, const mesh::Topology& topology, const Entities& entities);
/// Those of the faces that have only one cell.
std::vector<int> outer_faces(Stream& stream, const mesh::Topology& topology, const std::vector<int>& faces);
/// For each piece, whether it has one of the faces or cells.
std::vector<bool> pieces_with(Stream& stream, const mesh::Topology& topology, const Entities& entities);

Box bounds_of(Stream& stream, const mesh::Topology& topology);

enum class Lying { wholly, by_its_middle_only };
std::vector<int> entities_in(Stream& stream, const mesh::Topology& topology, int dimension, const Box& box,
                             Lying how = Lying::wholly);

/// A vertex that several pieces share.
struct Joint {
  Vec3 at{};
  std::vector<int> pieces;
};
std::vector<Joint> joints_of(Stream& stream, const mesh::Topology& topology);

}  // namespace fieldfare::fem
