#include "fieldfare/device/reduce.cuh"
#include "fieldfare/kernels/sparse/csr_kernels.hpp"

using namespace fieldfare::kernels;
using namespace fieldfare::kernels::sparse;

#define FF_CSR_KERNELS(T)                  \
  FF_CUDA_KERNEL(CsrProduct<InKernel<T>>); \
  FF_CUDA_KERNEL(ReadDiagonal<InKernel<T>>)

FF_FOR_EACH_SPARSE_SCALAR(FF_CSR_KERNELS);
FF_CUDA_MAX(MarkBadRow);
