#include "fieldfare/device/reduce.cuh"
#include "fieldfare/fem/space/kernels.hpp"

using namespace fieldfare::fem::spaces;

FF_CUDA_KERNEL(NumberCellNodes);
FF_CUDA_KERNEL(ListIncidences);
FF_CUDA_KERNEL(MarkNodesOn);
FF_CUDA_KERNEL(ListMarkedNodes);
FF_CUDA_KERNEL(PlaceNodes);
FF_CUDA_KERNEL(SumRunsByRegion);
FF_CUDA_SUM(RunSum);
FF_CUDA_KERNEL(CountStencils);
FF_CUDA_KERNEL(CopyStencils);
