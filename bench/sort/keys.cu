#include "keys.hpp"

#include "fieldfare/device/launch.cuh"

FF_CUDA_KERNEL(fieldfare::bench::MakeKeys<std::uint32_t>);
FF_CUDA_KERNEL(fieldfare::bench::MakeKeys<std::uint64_t>);
FF_CUDA_KERNEL(fieldfare::bench::FindDifference<std::uint32_t>);
FF_CUDA_KERNEL(fieldfare::bench::FindDifference<std::uint64_t>);
