#include "fieldfare/kernels/poisson/gpu_poisson.cuh"

FF_GPU_POISSON(float);
