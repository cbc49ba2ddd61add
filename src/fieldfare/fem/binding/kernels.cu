#include "fieldfare/device/reduce.cuh"
#include "fieldfare/fem/binding/query_kernels.hpp"

FF_CUDA_KERNEL(fieldfare::fem::GatherAt<int>);
FF_CUDA_KERNEL(fieldfare::fem::GatherAt<fieldfare::mesh::Int2>);
FF_CUDA_KERNEL(fieldfare::fem::GatherAt<fieldfare::Int3>);
FF_CUDA_KERNEL(fieldfare::fem::GatherAt<fieldfare::mesh::Int4>);
FF_CUDA_KERNEL(fieldfare::fem::GatherAt<fieldfare::Vec3>);
FF_CUDA_KERNEL(fieldfare::fem::FlagInBox);
FF_CUDA_KERNEL(fieldfare::fem::FlagJoints);
FF_CUDA_KERNEL(fieldfare::fem::ListFlagged);
FF_CUDA_MAX(fieldfare::fem::SignedCoordinate);
