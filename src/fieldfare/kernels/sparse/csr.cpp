#include "fieldfare/kernels/sparse/csr.hpp"

#include "fieldfare/device/reduce.hpp"
#include "fieldfare/kernels/sparse/arguments.hpp"
#include "fieldfare/kernels/sparse/csr_kernels.hpp"

namespace fieldfare::kernels {

using namespace sparse;

template <class T>
void validate(Stream& stream, CsrView<const T> matrix) {
  require_sizes(matrix);
  const CsrShape& shape = matrix.shape;
  require(shape.block_rows > 0 || matrix.entries() == 0, "A sparse matrix without rows cannot have entries.");
  const Index mark = max_each(stream, shape.block_rows, MarkBadRow{shape, matrix.starts, matrix.columns});
  if (mark == MarkBadRow::none) return;
  const Index row = -mark;
  const Index begin = fetch(stream, matrix.starts.data() + row);
  const Index end = fetch(stream, matrix.starts.data() + row + 1);
  require(starts_are_right(shape, matrix.entries(), row, begin, end),
          "Row {} of a sparse matrix runs from entry {} to {}. Row starts must go from 0 to {} and never fall.", row,
          begin, end, matrix.entries());
  require(false, "The columns in row {} of a sparse matrix must rise, without repeats, within 0 to {}.", row,
          shape.block_columns - 1);
}

template <class T>
void multiply(Stream& stream, GivenCsr<T> matrix, std::type_identity_t<Span<const T>> x, Span<T> y, int count) {
  require_sizes(matrix);
  require_vectors(matrix.shape.rows(), matrix.shape.columns(), x, y, count);
  for_each(stream, y.size(),
           CsrProduct<InKernel<T>>{in_kernel(matrix), in_kernel(x.data()), in_kernel(y.data()), count});
}

template <class T>
void diagonal(Stream& stream, GivenCsr<T> matrix, Span<T> result) {
  require_sizes(matrix);
  const CsrShape& shape = matrix.shape;
  require(shape.rows() == shape.columns() && result.size() == shape.rows(),
          "A diagonal of {} numbers needs a square matrix of that order, not one of {} x {}.", result.size(),
          shape.rows(), shape.columns());
  for_each(stream, result.size(), ReadDiagonal<InKernel<T>>{in_kernel(matrix), in_kernel(result.data())});
}

#define FF_INSTANTIATE_CSR(T)                                                \
  template void validate(Stream&, CsrView<const T>);                         \
  template void multiply(Stream&, GivenCsr<T>, Span<const T>, Span<T>, int); \
  template void diagonal(Stream&, GivenCsr<T>, Span<T>)
FF_FOR_EACH_SPARSE_SCALAR(FF_INSTANTIATE_CSR);

}  // namespace fieldfare::kernels
