#include "fieldfare/solvers/multigrid/blocks.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"

namespace fieldfare::solvers {

std::optional<kernels::CsrMatrix<double>> in_node_blocks(Stream& stream, kernels::CsrView<const double> matrix) {
  using namespace multigrid;
  // Scalar problems fill a third or a little more. Elasticity on a regular mesh, without its zeros, fills two thirds.
  constexpr double least_fill = 0.6;
  const Index nodes = matrix.shape.block_rows / 3;
  if (nodes == 0 || matrix.shape != CsrShape{3 * nodes, 3 * nodes}) return std::nullopt;

  Matrix blocks{{nodes, nodes, {3, 3}}, {stream, nodes + 1, unset}};
  for_each(stream, nodes, MergeNodeRows{matrix, blocks.starts.data()});
  const Index entries = scan_to_total(stream, blocks.starts.view());
  if (static_cast<double>(matrix.entries()) < least_fill * 9 * static_cast<double>(entries)) return std::nullopt;

  blocks.columns = {stream, entries, unset};
  blocks.values = {stream, 9 * entries};
  for_each(stream, nodes, MergeNodeRows{matrix, blocks.starts.data(), blocks.columns.data()});
  const auto lanes = RowLanes::on(stream.device(), 3 * nodes, matrix.entries() / 2);
  for_each(stream, lanes.items(3 * nodes), FillNodeBlocks{matrix, lanes, blocks.view()});
  return blocks;
}

}  // namespace fieldfare::solvers
