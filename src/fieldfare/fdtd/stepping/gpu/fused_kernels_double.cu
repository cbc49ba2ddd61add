#include "fieldfare/device/launch.cuh"
#include "fieldfare/fdtd/stepping/gpu/fused_kernel.hpp"
#include "fieldfare/fdtd/stepping/gpu/spread_tags.hpp"

using namespace fieldfare::fdtd;

FF_CUDA_KERNEL(SpreadTags<double>);
FF_CUDA_BLOCK_KERNEL(FusedPass<double, deep_shape<double>, false>);
FF_CUDA_BLOCK_KERNEL(FusedPass<double, deep_shape<double>, true>);
FF_CUDA_BLOCK_KERNEL(FusedPass<double, shallow_shape<double>, false>);
FF_CUDA_BLOCK_KERNEL(FusedPass<double, shallow_shape<double>, true>);
