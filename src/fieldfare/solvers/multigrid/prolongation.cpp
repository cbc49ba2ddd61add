#include "fieldfare/solvers/multigrid/prolongation.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"

namespace fieldfare::solvers::multigrid {

Matrix smoothed_prolongation(Stream& stream, MatrixView matrix, const Scaling& scaling, const Couplings& couplings,
                             const Aggregates& aggregates, const Buffer<double>& near_null, Smoothing smoothing) {
  const Index nodes = matrix.shape.block_rows;
  const int vectors = near_null_count(scaling, near_null);
  Matrix result{{nodes, aggregates.count, {scaling.node_size, vectors}}, {stream, nodes + 1, unset}};
  Buffer<int> chosen(stream, nodes * smoothing.width, unset);
  for_each(stream, nodes,
           ChooseAggregates{couplings, aggregates.of_node.data(), smoothing, chosen.data(), result.starts.data()});

  const Index entries = scan_to_total(stream, result.starts.view());
  result.columns = {stream, entries, unset};
  result.values = {stream, entries * result.shape.block.size(), unset};
  with_block_shape(result.shape.block, [&]<int kFine, int kCoarse> {
    for_each(stream, chosen.size(),
             SmoothEntry<kFine, kCoarse>{matrix, scaling.inverse.data(), scaling.fixed.data(), near_null.data(),
                                         aggregates.of_node.data(), chosen.data(), smoothing, result.starts.data(),
                                         result.columns.data(), result.values.data()});
  });
  return result;
}

Buffer<double> normalise_columns(Stream& stream, Matrix& prolongation, const Transposition& transposition,
                                 const Scaling& scaling) {
  const CsrShape shape = prolongation.shape;
  const Buffer<double> restriction = transposition.values<double>(stream, prolongation);
  Buffer<double> grams(stream, shape.columns() * shape.block.columns, unset), near_null(stream, grams.size(), unset);
  with_block_shape(shape.block, [&]<int kFine, int kCoarse> {
    for_each(stream, shape.columns(),
             SumGramRow<kFine, kCoarse>{transposition.view(restriction), scaling.magnitudes.data(), grams.data()});
    for_each(stream, shape.block_columns, FactorGram<kCoarse>{grams.data(), near_null.data()});
    for_each(stream, prolongation.entries(),
             NormaliseEntry<kFine, kCoarse>{grams.data(), prolongation.columns.data(), prolongation.values.data()});
  });
  return near_null;
}

void spread_to_unknowns(Stream& stream, Matrix& prolongation, const Scaling& fine, const Scaling* coarse) {
  const BlockShape block{fine.node_size, fine.node_size};
  Buffer<double> values(stream, prolongation.entries() * block.size(), unset);
  for_each(stream, prolongation.shape.block_rows,
           SpreadRow{prolongation, fine.node_size, fine.fixed.data(),
                     coarse == nullptr ? nullptr : coarse->fixed.data(), values.data()});
  prolongation.shape.block = block;
  prolongation.values = std::move(values);
}

}  // namespace fieldfare::solvers::multigrid
