#include "fieldfare/device/launch.cuh"
#include "fieldfare/fdtd/stepping/gpu/drive_sums.hpp"
#include "fieldfare/fdtd/stepping/gpu/sweep_kernels.hpp"

using namespace fieldfare::fdtd;

FF_CUDA_KERNEL(SumDrives<float>);
FF_CUDA_KERNEL(SumDrives<double>);
FF_CUDA_BLOCK_KERNEL(CachedSweep<false, float>);
FF_CUDA_BLOCK_KERNEL(CachedSweep<true, float>);
FF_CUDA_BLOCK_KERNEL(CachedSweep<false, double>);
FF_CUDA_BLOCK_KERNEL(CachedSweep<true, double>);
FF_CUDA_BLOCK_KERNEL(TiledSweep<false, float>);
FF_CUDA_BLOCK_KERNEL(TiledSweep<true, float>);
FF_CUDA_BLOCK_KERNEL(TiledSweep<false, double>);
FF_CUDA_BLOCK_KERNEL(TiledSweep<true, double>);
