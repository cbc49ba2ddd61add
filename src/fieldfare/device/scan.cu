#include "fieldfare/device/gpu_scan.hpp"
#include "fieldfare/device/launch.cuh"

FF_CUDA_BLOCK_KERNEL(fieldfare::ScanTiles<int>);
FF_CUDA_BLOCK_KERNEL(fieldfare::ScanTiles<fieldfare::Index>);
