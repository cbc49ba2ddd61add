#include "fieldfare/fem/space/space.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <limits>

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/fem/space/kernels.hpp"

namespace fieldfare::fem {

spaces::NodesByCorner::NodesByCorner(int order) {
  int count = 0;
  for (int corner = 0; corner < 4; ++corner) {
    for (int local = 0; local < mesh::nodes_of_order(order); ++local) {
      if (std::countr_zero(corners_under(order, local)) == corner) locals[count++] = local;
    }
    starts[corner + 1] = count;
  }
}

Space::Space(Stream& stream, const mesh::Topology& topology, int order) : topology_(&topology), order_(order) {
  FF_ASSERT(order >= 1 && order <= mesh::highest_order);
  const Index nodes = count_nodes(topology, order);
  if (nodes >= std::numeric_limits<int>::max() || cell_count() > Incidence::most_cells) {
    throw InputError(std::format(
        "The mesh has {} cells, and {} nodes at order {}. The limits are {} cells and {} nodes.\nUse a coarser mesh.",
        cell_count(), nodes, order, Incidence::most_cells, std::numeric_limits<int>::max() - 1));
  }
  cell_nodes_ = Buffer<int>(stream, Index{cell_count()} * nodes_per_cell(), unset);
  for_each(stream, cell_count(), spaces::NumberCellNodes{view(), cell_nodes_.view()});

  // A node's cursor ends where the next node's list starts.
  incidence_starts_ = Buffer<Index>(stream, nodes + 1);
  spaces::ListIncidences list{view(), spaces::NodesByCorner(order), {incidence_starts_.data() + 1, nodes}, {}};
  for_each(stream, topology.vertex_count(), list);
  exclusive_scan(stream, list.cursors);
  incidences_ = Buffer<Incidence>(stream, cell_nodes_.size(), unset);
  list.incidences = incidences_.view();
  for_each(stream, topology.vertex_count(), list);
}

SpaceView Space::view() const {
  return {topology_->view(), order_, nodes_per_cell(), cell_nodes_.view(), incidence_starts_.view(),
          incidences_.view()};
}

Index count_nodes(const mesh::Topology& topology, int order) {
  return topology.vertex_count() + Index{order - 1} * topology.edge_count() + (order == 3 ? topology.face_count() : 0);
}

Index count_blocks(const mesh::Topology& topology, int order) {
  // Two nodes span one vertex, edge, face or cell. Of the pairs on each, take away those that span a smaller part.
  const Index on_edge = order + 1, on_face = kernels::lagrange_nodes<2>(order), on_cell = mesh::nodes_of_order(order);
  const Index edge = on_edge * on_edge - 2;
  const Index face = on_face * on_face - 3 * edge - 3;
  const Index cell = on_cell * on_cell - 4 * face - 6 * edge - 4;
  return topology.vertex_count() + edge * topology.edge_count() + face * topology.face_count() +
         cell * topology.cell_count();
}

Buffer<int> nodes_on(Stream& stream, const Space& space, int dimension, Span<const int> entities) {
  FF_ASSERT(dimension >= 0 && dimension <= 3);
  Buffer<int> marks(stream, Index{space.node_count()} + 1);
  for_each(stream, entities.size(), spaces::MarkNodesOn{space.view(), dimension, entities, marks.view()});
  Buffer<int> nodes(stream, scan_to_total(stream, marks.view()), unset);
  for_each(stream, space.node_count(), spaces::ListMarkedNodes{marks.view(), nodes.view()});
  return nodes;
}

Buffer<Vec3> node_positions(Stream& stream, const Space& space) {
  Buffer<Vec3> positions(stream, space.node_count(), unset);
  for_each(stream, positions.size(), spaces::PlaceNodes{space.view(), positions.view()});
  return positions;
}

std::vector<double> sum_by_region(Stream& stream, Span<const int> cell_regions, int regions, Span<const double> values,
                                  int width) {
  FF_ASSERT(values.size() == cell_regions.size() * width);
  // The runs' sums take about an eighth of the memory of the values, at most.
  const Index run_length = std::max(Index{64}, Index{8} * regions), runs = divide_up(cell_regions.size(), run_length);
  const int columns = regions * width;
  Buffer<double> sums(stream, runs * columns), totals(stream, columns, unset);
  for_each(stream, runs * width,
           spaces::SumRunsByRegion{cell_regions, values, regions, width, run_length, sums.view()});
  sum_each(stream, runs, spaces::RunSum{sums.view(), columns}, totals.view());
  return to_host(totals);
}

}  // namespace fieldfare::fem
