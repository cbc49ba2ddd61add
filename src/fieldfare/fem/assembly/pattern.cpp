#include "fieldfare/fem/assembly/pattern.hpp"

#include <algorithm>
#include <cstring>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/kernels/integrate/lanes.hpp"
#include "fieldfare/kernels/sort/sort.hpp"

namespace fieldfare::fem::assembly {
namespace {

Buffer<Parts> owned_parts(Stream& stream, const mesh::Topology& topology) {
  Buffer<int> edge_owners(stream, topology.edge_count(), unset);
  for_each(stream, topology.vertex_count(), GiveEdges{topology.view(), edge_owners.view()});
  Buffer<Parts> owned(stream, topology.cell_count(), unset);
  for_each(stream, owned.size(), FindOwnedParts{topology.view(), edge_owners.view(), owned.view()});
  return owned;
}

std::vector<std::uint32_t> listing_tables(int order) {
  const int nodes = mesh::nodes_of_order(order);
  std::vector<std::uint32_t> tables(Index{nodes} * Listing::table_size);
  for (int row = 0; row < nodes; ++row) {
    for (int column = 0; column < nodes; ++column) {
      const int part = corners_under(order, row) | corners_under(order, column);
      for (int byte = 0; byte < 256; ++byte) {
        if ((byte >> part % 8 & 1) == 0) continue;
        tables[row * Listing::table_size + part / 8 * 256 + byte] += 1U << column | 1U << Listing::count_shift;
      }
    }
  }
  return tables;
}

/// Puts each of some distinct keys at the count of those below it. That takes no branch on a key, and on rows of this
/// length under half the time of a comparison sort.
void sort_by_counting(int* keys, Index size) {
  using Lanes = kernels::Lanes<int>;
  constexpr int most = 256, lanes = 4, vectors = 4, group = lanes * vectors;
  if (size > most) return std::sort(keys, keys + size);
  int copy[most + group];
  std::copy_n(keys, size, copy);
  std::fill_n(copy + size, group, 0);
  for (int first = 0; first < size; first += group) {
    Lanes held[vectors], below[vectors] = {};
    std::memcpy(held, copy + first, sizeof held);
    for (int i = 0; i < size; ++i) {
      FF_ALWAYS_UNROLL for (int v = 0; v < vectors; ++v) below[v] -= held[v] > copy[i];
    }
    int places[group];
    std::memcpy(places, below, sizeof places);
    for (int i = first; i < std::min<Index>(first + group, size); ++i) keys[places[i - first]] = copy[i];
  }
}

void sort_rows(Stream& stream, Span<const Index> starts, Span<int> columns) {
  if (stream.device().is_gpu()) return kernels::sort_segments(stream, columns, starts);
  for_each_on_cpu(stream.device().threads(), starts.size() - 1,
                  [=](Index row) { sort_by_counting(columns.data() + starts[row], starts[row + 1] - starts[row]); });
}

}  // namespace

kernels::CsrMatrix<double> sparsity_pattern(Stream& stream, const Space& space, int components) {
  const Index nodes = space.node_count(), blocks = count_blocks(space.topology(), space.order());
  kernels::CsrMatrix<double> matrix{
      {nodes, nodes, {components, components}}, {stream, nodes + 1, unset}, {stream, blocks, unset}};
  const Buffer<Parts> owned = owned_parts(stream, space.topology());
  const Buffer<std::uint32_t> tables(stream, listing_tables(space.order()));
  const Listing listing{owned.view(), tables.view()};
  for_each(stream, nodes, CountColumns{space.view(), listing, matrix.starts.view()});
  exclusive_scan(stream, matrix.starts.view());
  for_each(stream, nodes, ListColumns{space.view(), listing, matrix.starts.view(), matrix.columns.view()});
  sort_rows(stream, matrix.starts.view(), matrix.columns.view());
  matrix.values = {stream, blocks * components * components, unset};
  return matrix;
}

}  // namespace fieldfare::fem::assembly
