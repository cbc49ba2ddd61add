#include "fieldfare/device/launch.cuh"
#include "fieldfare/solvers/eigen/block_kernels.hpp"

FF_CUDA_KERNEL(fieldfare::solvers::eigen::FillWithNoise);
FF_CUDA_KERNEL(fieldfare::solvers::eigen::ClearFixedRows);
