#include "fieldfare/kernels/sparse/mcto.hpp"

#include <bit>

#include "fieldfare/kernels/sparse/arguments.hpp"
#include "fieldfare/kernels/sparse/build.hpp"
#include "fieldfare/kernels/sparse/cpu_product.hpp"
#include "fieldfare/kernels/sparse/csr_kernels.hpp"
#include "fieldfare/kernels/sparse/gpu_product.hpp"

namespace fieldfare::kernels {
namespace {

using namespace sparse;

template <class T, class From>
SlicedMatrix<InKernel<T>> slices_of(Stream& stream, CsrView<const From> matrix, double scale,
                                    Buffer<int> columns = {}) {
  require_sizes(matrix);
  const Processor processor = stream.device().is_gpu() ? Processor::gpu : Processor::cpu;
  return build_slices<InKernel<T>>(stream, processor, in_kernel(matrix), scale, std::move(columns));
}

/// Null if it is not to be read.
template <class T>
const InKernel<T>* term_of(T factor, Span<const T> term, Span<T> y) {
  if (factor == T{}) return nullptr;
  require(term.size() == y.size(), "A term of {} numbers cannot be added to a product of {}.", term.size(), y.size());
  if (term.data() != y.data()) require_apart(y, term);
  return in_kernel(term.data());
}

template <class T>
Operands<InKernel<T>> operands_of(Span<const T> x, Span<T> y, int count, Ending<T> ending) {
  if (ending.beta == T{}) ending = {ending.alpha, ending.gamma, ending.v};
  const auto number = [](T value) { return std::bit_cast<InKernel<T>>(value); };
  return {in_kernel(x.data()),
          in_kernel(y.data()),
          count,
          number(ending.alpha),
          number(ending.beta),
          number(ending.gamma),
          term_of(ending.beta, ending.u, y),
          term_of(ending.gamma, ending.v, y)};
}

}  // namespace

template <class T>
Mcto<T>::Mcto(Stream& stream, CsrView<const T> matrix)
    : columns_(matrix.shape.columns()), matrix_(slices_of<T>(stream, matrix, 1)) {}

template <class T>
Mcto<T>::Mcto(Stream& stream, CsrMatrix<T>&& matrix) : columns_(matrix.shape.columns()) {
  CsrMatrix<T> taken = std::move(matrix);
  const CsrView<const T> view = taken;
  matrix_ = slices_of<T>(stream, view, 1, std::move(taken.columns));
}

template <class T>
Mcto<T>::Mcto(Stream& stream, CsrView<const double> matrix, double scale)
  requires std::is_same_v<T, float>
    : columns_(matrix.shape.columns()), matrix_(slices_of<T>(stream, matrix, scale)) {}

template <class T>
Index Mcto<T>::bytes() const {
  const auto total = [](const auto&... buffers) { return ((buffers.size() * Index{sizeof *buffers.data()}) + ...); };
  const SlicedPattern& pattern = matrix_.pattern;
  return total(matrix_.values, pattern.sorted_rows, pattern.window_slices, pattern.slices, pattern.pages, pattern.codes,
               pattern.high_halves);
}

template <class T>
void Mcto<T>::multiply(Stream& stream, Span<const T> x, Span<T> y, int count, const Ending<T>& ending) const {
  require_vectors(rows(), columns(), x, y, count);
  const auto operands = operands_of(x, y, count, ending);
  if (rows() == 0) return;
  require(matrix_.pattern.rule.padded != stream.device().is_gpu(),
          "A matrix was laid out for one processor and is used on another. Build it on the stream's own device.");
  if constexpr (built_with_cuda) {
    if (stream.device().is_gpu()) return multiply_on_gpu(stream, GpuLauncher{}, matrix_, operands);
  }
  static const InstructionSet fastest = supported_instruction_sets().back();
  multiply_on_cpu(stream, fastest, matrix_, operands);
}

#define FF_INSTANTIATE_MCTO(T) template class Mcto<T>
FF_FOR_EACH_SPARSE_SCALAR(FF_INSTANTIATE_MCTO);

}  // namespace fieldfare::kernels
