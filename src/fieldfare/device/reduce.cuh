// The GPU side of reduce.hpp.
#pragma once

#include "fieldfare/device/gpu_reduce.hpp"
#include "fieldfare/device/launch.cuh"

namespace fieldfare::reduction {

template <class Operation, class Term>
void on_card(Stream& stream, Index count, const Term& term, Span<ValueOf<Term>> results) {
  on_gpu<Operation>(stream, GpuLauncher{}, count, term, results);
}

}  // namespace fieldfare::reduction

#define FF_CUDA_REDUCTION(Operation, ...)                                       \
  template void fieldfare::reduction::on_card<fieldfare::reduction::Operation>( \
      fieldfare::Stream&, fieldfare::Index, const __VA_ARGS__&,                 \
      fieldfare::Span<fieldfare::reduction::ValueOf<__VA_ARGS__>>)

/// Compile a term of `sum_each` or of `max_each` for the GPU. Use at global scope.
#define FF_CUDA_SUM(...) FF_CUDA_REDUCTION(Add, __VA_ARGS__)
#define FF_CUDA_MAX(...) FF_CUDA_REDUCTION(Larger, __VA_ARGS__)
