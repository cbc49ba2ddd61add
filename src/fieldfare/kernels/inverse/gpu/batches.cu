#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/inverse/gpu/batch_kernels.hpp"

using namespace fieldfare::kernels::inversion;

#define FF_BATCHES(T)                        \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 4>);   \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 8>);   \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 16>);  \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 32>);  \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 64>);  \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 128>); \
  FF_CUDA_BLOCK_KERNEL(BatchKernel<T, 256>)
FF_FOR_EACH_KERNEL_SCALAR(FF_BATCHES);
