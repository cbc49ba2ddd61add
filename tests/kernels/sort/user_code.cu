#include "kernels/sort/user_code.hpp"

#include "fieldfare/kernels/sort/sort.cuh"

FF_CUDA_SORT_PAIRS(fieldfare::testing::LatticePoint, fieldfare::Index, fieldfare::testing::NearerTo);
FF_CUDA_KERNEL(fieldfare::testing::ShuffleIndices);
FF_CUDA_KERNEL(fieldfare::testing::FindMisplacedIndex);
