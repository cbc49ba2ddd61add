#include "fieldfare/device/launch.cuh"
#include "probes.hpp"

using namespace fieldfare::bench;

FF_CUDA_KERNEL(FillWithNoise<float>);
FF_CUDA_KERNEL(FillWithNoise<double>);

#define FF_PROBES(T)                   \
  FF_CUDA_KERNEL(FillWithIdentity<T>); \
  FF_CUDA_KERNEL(ProbeInverses<T>)
FF_FOR_EACH_KERNEL_SCALAR(FF_PROBES);
