#include "device/terms.hpp"
#include "fieldfare/device/reduce.cuh"

FF_CUDA_SUM(fieldfare::testing::ReadColumn);
FF_CUDA_MAX(fieldfare::testing::ReadColumn);
FF_CUDA_SUM(fieldfare::testing::FirstPowers);
FF_CUDA_KERNEL(fieldfare::testing::UpdateTally);
