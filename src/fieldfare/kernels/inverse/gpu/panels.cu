#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/inverse/gpu/relay_panel.hpp"
#include "fieldfare/kernels/inverse/gpu/tall_panel.hpp"

using namespace fieldfare::kernels::inversion;

#define FF_PANELS(T)                      \
  FF_CUDA_BLOCK_KERNEL(RelayPanel<T, 1>); \
  FF_CUDA_BLOCK_KERNEL(RelayPanel<T, 2>); \
  FF_CUDA_BLOCK_KERNEL(RelayPanel<T, 4>); \
  FF_CUDA_BLOCK_KERNEL(RelayPanel<T, 8>); \
  FF_CUDA_BLOCK_KERNEL(TallPanel<T>)
FF_FOR_EACH_KERNEL_SCALAR(FF_PANELS);
