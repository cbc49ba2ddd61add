#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/matvec/banded_kernels.hpp"
#include "fieldfare/kernels/matvec/dense_kernel.hpp"

using namespace fieldfare::kernels;
using namespace fieldfare::kernels::products;

#define FF_DENSE_KERNELS(T, aligned)                                        \
  FF_CUDA_BLOCK_KERNEL(DenseProduct<InKernel<T>, Sweep::combine, aligned>); \
  FF_CUDA_BLOCK_KERNEL(DenseProduct<InKernel<T>, Sweep::dot, aligned>);     \
  FF_CUDA_BLOCK_KERNEL(DenseProduct<InKernel<T>, Sweep::both, aligned>);    \
  FF_CUDA_BLOCK_KERNEL(DenseProduct<InKernel<T>, Sweep::symmetric, aligned>)

#define FF_PRODUCT_KERNELS(T)                        \
  FF_DENSE_KERNELS(T, true);                         \
  FF_CUDA_BLOCK_KERNEL(ColumnsProduct<InKernel<T>>); \
  FF_CUDA_KERNEL(DiagonalsProduct<InKernel<T>>)

FF_FOR_EACH_SCALAR(FF_PRODUCT_KERNELS);
FF_DENSE_KERNELS(float, false);
FF_DENSE_KERNELS(double, false);
FF_DENSE_KERNELS(std::complex<float>, false);
