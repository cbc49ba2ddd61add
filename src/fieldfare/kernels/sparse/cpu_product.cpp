#include "fieldfare/kernels/sparse/cpu_product.hpp"

#include <omp.h>

#include "fieldfare/kernels/sparse/cpu_kernels.hpp"

namespace fieldfare::kernels::sparse {
namespace {

template <class T>
using WindowKernel = void (*)(const CpuProduct<T>&, const Index&, T* const&);

/// The one that takes the most vectors at a time.
template <InstructionSet kSet, class T, int kSide, int kVectors = vector_bytes(kSet) / sizeof(T)>
WindowKernel<T> kernel_for(int count) {
  if constexpr (kVectors > 1) {
    if (count < kVectors) return kernel_for<kSet, T, kSide, kVectors / 2>(count);
  }
  return CpuLauncher<kSet>::template run<WindowProduct<kSet, T, kSide, kVectors>>;
}

}  // namespace

template <class T>
void multiply_on_cpu(Stream& stream, InstructionSet set, const SlicedMatrix<T>& matrix, const Operands<T>& operands) {
  const SlicedPattern& pattern = matrix.pattern;
  WindowKernel<T> kernel = nullptr;
  with_side<T>(pattern.side, [&]<int kSide> {
    kernel = set == InstructionSet::baseline ? kernel_for<InstructionSet::baseline, T, kSide>(operands.count)
                                             : kernel_for<InstructionSet::avx2, T, kSide>(operands.count);
  });
  constexpr Index work_of_a_thread = Index{1} << 13;  // Takes about as long as waking it.
  const Index windows = pattern.windows();
  const Index work = (matrix.values.size() + pattern.rows) * operands.count;
  const int threads = windows > 1 && work > 2 * work_of_a_thread ? stream.device().threads() : 1;
  const Index window_results = Index{window_rows} * pattern.side * operands.count;
  Buffer<T> sums(stream, threads * window_results, unset);
  const CpuProduct<T> product{pattern.view(), matrix.values.data(), pattern.rows, operands};
  const Index run = divide_up<Index>(windows, 16 * Index{threads});
#pragma omp parallel for num_threads(threads) schedule(dynamic, run) if (threads > 1)
  for (Index window = 0; window < windows; ++window) {
    kernel(product, window, sums.data() + omp_get_thread_num() * window_results);
  }
}

template void multiply_on_cpu(Stream&, InstructionSet, const SlicedMatrix<float>&, const Operands<float>&);
template void multiply_on_cpu(Stream&, InstructionSet, const SlicedMatrix<double>&, const Operands<double>&);
template void multiply_on_cpu(Stream&, InstructionSet, const SlicedMatrix<InKernel<Complex>>&,
                              const Operands<InKernel<Complex>>&);

}  // namespace fieldfare::kernels::sparse
