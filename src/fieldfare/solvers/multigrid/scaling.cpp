#include "fieldfare/solvers/multigrid/scaling.hpp"

#include "fieldfare/device/reduce.hpp"

namespace fieldfare::solvers::multigrid {

Scaling scaling_of(Stream& stream, MatrixView matrix, Provenance provenance) {
  const Index nodes = matrix.shape.block_rows;
  const Index numbers = nodes * matrix.shape.block.size();
  Scaling scaling{matrix.shape.block.rows,
                  {stream, numbers, unset},
                  {stream, numbers, unset},
                  {stream, matrix.shape.rows(), unset},
                  {stream, nodes, unset}};
  scaling.largest_inverse = with_node_size(scaling.node_size, [&]<int kSize> {
    return max_each(stream, nodes,
                    FactorNode<kSize>{matrix, provenance, scaling.upper.data(), scaling.inverse.data(),
                                      scaling.magnitudes.data(), scaling.fixed.data()});
  });
  if (std::isnan(scaling.largest_inverse)) {
    throw SolveError("Multigrid needs a positive definite matrix, but a diagonal entry is negative or not finite.");
  }
  return scaling;
}

Buffer<float> scaled_values(Stream& stream, const Buffer<double>& left, MatrixView matrix,
                            const Buffer<double>& right) {
  Buffer<float> values(stream, matrix.values.size(), unset);
  const auto lanes = RowLanes::on(stream.device(), matrix.shape.block_rows, matrix.entries());
  with_block_shape(matrix.shape.block, [&]<int kRows, int kColumns> {
    for_each(stream, lanes.items(matrix.shape.block_rows),
             ScaleEntries<kRows, kColumns>{matrix, lanes, left.data(), right.data(), values.data()});
  });
  return values;
}

}  // namespace fieldfare::solvers::multigrid
