#include "fieldfare/device/reduce.cuh"
#include "fieldfare/fdtd/electrostatics/kernels.hpp"

FF_CUDA_KERNEL(fieldfare::fdtd::statics::ChargeOfPotential);
FF_CUDA_SUM(fieldfare::fdtd::statics::DensityOfCharge);
FF_CUDA_KERNEL(fieldfare::fdtd::statics::WeighPotential);
