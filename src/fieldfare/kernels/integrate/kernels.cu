#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/integrate/gpu_integration.hpp"

using namespace fieldfare::kernels;

#define FF_INTEGRATION_KERNELS(Medium, Real)                            \
  FF_CUDA_BLOCK_KERNEL(integration::IntegrateBatches<Medium, Real, 2>); \
  FF_CUDA_BLOCK_KERNEL(integration::IntegrateBatches<Medium, Real, 3>)

FF_INTEGRATION_KERNELS(Diffusion, float);
FF_INTEGRATION_KERNELS(Diffusion, double);
FF_INTEGRATION_KERNELS(Elasticity, float);
FF_INTEGRATION_KERNELS(Elasticity, double);
