#include "fieldfare/device/launch.cuh"
#include "fieldfare/fdtd/stepping/gpu/resident_kernel.hpp"

using namespace fieldfare::fdtd;

FF_CUDA_BLOCK_KERNEL(ResidentRun<float, false>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<float, true>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<double, false>);
FF_CUDA_BLOCK_KERNEL(ResidentRun<double, true>);
