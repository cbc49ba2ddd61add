#include "fieldfare/solvers/multigrid/transpose.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/device/scan.hpp"
#include "fieldfare/kernels/sort/sort.hpp"

namespace fieldfare::solvers::multigrid {

Transposition::Transposition(Stream& stream, MatrixView matrix)
    : shape_{
          matrix.shape.block_columns, matrix.shape.block_rows, {matrix.shape.block.columns, matrix.shape.block.rows}},
      starts_(stream, shape_.block_rows + 1),
      columns_(stream, matrix.entries(), unset),
      places_(stream, matrix.entries(), unset) {
  Buffer<int> turns(stream, matrix.entries(), unset);
  for_each(stream, matrix.entries(), DrawTurn{matrix.columns.data(), starts_.data(), turns.data()});
  exclusive_scan(stream, starts_.view());
  const auto lanes = RowLanes::on(stream.device(), matrix.shape.block_rows, matrix.entries());
  for_each(stream, lanes.items(matrix.shape.block_rows),
           ListByColumn{matrix, lanes, starts_.data(), turns.data(), columns_.data(), places_.data()});
  kernels::sort_segments_of_pairs(stream, columns_.view(), places_.view(), starts_.view());
}

template <class Real>
Buffer<Real> Transposition::values(Stream& stream, CsrView<const Real> matrix) const {
  Buffer<Real> result(stream, matrix.values.size(), unset);
  for_each(stream, matrix.entries(), GatherTransposed<Real>{matrix, columns_.data(), places_.data(), result.data()});
  return result;
}

template Buffer<float> Transposition::values(Stream&, CsrView<const float>) const;
template Buffer<double> Transposition::values(Stream&, CsrView<const double>) const;

}  // namespace fieldfare::solvers::multigrid
