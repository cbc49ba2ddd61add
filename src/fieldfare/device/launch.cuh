// The GPU side of launch.hpp.
#pragma once

#include <algorithm>

#include "fieldfare/device/cuda_check.cuh"
#include "fieldfare/device/launch.hpp"

namespace fieldfare::cuda {

inline constexpr int for_each_threads = 128;

template <class Kernel>
__global__ void __launch_bounds__(for_each_threads) run_each(Index count, const __grid_constant__ Kernel kernel) {
  const Index i = Index{blockIdx.x} * for_each_threads + threadIdx.x;
  if (i < count) kernel(i);
}

/// What the kernel asks for, but sm_75 holds only 1024 threads.
template <class Kernel>
inline constexpr int resident_blocks =
#if __CUDA_ARCH__ == 750
    smaller(Kernel::blocks_per_multiprocessor, 1024 / Kernel::threads);
#else
    Kernel::blocks_per_multiprocessor;
#endif

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads, resident_blocks<Kernel>)
    run_blocks(const __grid_constant__ Kernel kernel) {
  kernel();
}

template <class Kernel>
void for_each(StreamHandle stream, Index count, const Kernel& kernel) {
  if (count == 0) {
    cudaFuncAttributes attributes{};
    return check(cudaFuncGetAttributes(&attributes, run_each<Kernel>), "load a kernel");
  }
  run_each<<<divide_up<Index>(count, for_each_threads), for_each_threads, 0, stream>>>(count, kernel);
  check(cudaGetLastError(), "launch a kernel");
}

template <class Kernel>
void launch(StreamHandle stream, const LaunchShape& shape, const Kernel& kernel) {
  constexpr int free_shared_bytes = 48 << 10;
  if (shape.shared_bytes > free_shared_bytes || shape.blocks == 0) {
    check(cudaFuncSetAttribute(run_blocks<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               std::max(shape.shared_bytes, free_shared_bytes)),
          "reserve shared memory");
  }
  if (shape.blocks == 0) return;
  cudaLaunchAttribute attributes[] = {{.id = cudaLaunchAttributeCooperative},
                                      {.id = cudaLaunchAttributeProgrammaticStreamSerialization}};
  attributes[0].val.cooperative = shape.resident;
  attributes[1].val.programmaticStreamSerializationAllowed = shape.early;
  const cudaLaunchConfig_t config{
      dim3(shape.blocks), dim3(Kernel::threads), static_cast<std::size_t>(shape.shared_bytes), stream,
      attributes,         std::size(attributes)};
  check(cudaLaunchKernelEx(&config, run_blocks<Kernel>, kernel), "launch a kernel");
}

}  // namespace fieldfare::cuda

/// Compiles a kernel of `for_each` for the GPU. Use at global scope.
#define FF_CUDA_KERNEL(...) \
  template void fieldfare::cuda::for_each(fieldfare::cuda::StreamHandle, fieldfare::Index, const __VA_ARGS__&)

/// Compiles a kernel of `GpuLauncher` for the GPU. Use at global scope.
#define FF_CUDA_BLOCK_KERNEL(...)                                                                     \
  template void fieldfare::cuda::launch(fieldfare::cuda::StreamHandle, const fieldfare::LaunchShape&, \
                                        const __VA_ARGS__&)
