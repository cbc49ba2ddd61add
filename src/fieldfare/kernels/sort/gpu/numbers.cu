#include "fieldfare/kernels/sort/sort.cuh"

#define FF_INSTANTIATE(Key, Value) FF_CUDA_SORT_PAIRS(Key, Value, fieldfare::kernels::Ascending)
FF_FOR_EACH_NUMBER_SORT(FF_INSTANTIATE);
