#include "fieldfare/device/launch.cuh"
#include "fieldfare/fdtd/stepping/gpu/fused_kernel.hpp"
#include "fieldfare/fdtd/stepping/gpu/spread_tags.hpp"

using namespace fieldfare::fdtd;

FF_CUDA_KERNEL(SpreadTags<float>);
FF_CUDA_BLOCK_KERNEL(FusedPass<float, deep_shape<float>, false>);
FF_CUDA_BLOCK_KERNEL(FusedPass<float, deep_shape<float>, true>);
FF_CUDA_BLOCK_KERNEL(FusedPass<float, shallow_shape<float>, false>);
FF_CUDA_BLOCK_KERNEL(FusedPass<float, shallow_shape<float>, true>);
