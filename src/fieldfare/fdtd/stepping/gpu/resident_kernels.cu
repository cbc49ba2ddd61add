#include "fieldfare/device/launch.cuh"
#include "fieldfare/fdtd/stepping/gpu/resident_kernel.hpp"

using namespace fieldfare::fdtd;

FF_CUDA_BLOCK_KERNEL(ResidentRun<float, false, false>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<float, false, true>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<float, true, false>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<float, true, true>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<double, false, false>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<double, false, true>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<double, true, false>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<double, true, true>);
