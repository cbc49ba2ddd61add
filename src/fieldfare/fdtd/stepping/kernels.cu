#include "fieldfare/device/launch.cuh"
#include "fieldfare/fdtd/stepping/energy_kernels.hpp"
#include "fieldfare/fdtd/stepping/peak_kernels.hpp"
#include "fieldfare/fdtd/stepping/periodic.hpp"
#include "fieldfare/fdtd/stepping/recorder_kernels.hpp"
#include "fieldfare/fdtd/stepping/view_kernels.hpp"

using namespace fieldfare::fdtd;

FF_CUDA_KERNEL(SumProbes<float>);
FF_CUDA_KERNEL(SumProbes<double>);
FF_CUDA_KERNEL(SumProbeParts<float>);
FF_CUDA_KERNEL(SumProbeParts<double>);
FF_CUDA_KERNEL(AddToSpectra);
FF_CUDA_KERNEL(GatherView<float>);
FF_CUDA_KERNEL(GatherView<double>);
FF_CUDA_KERNEL(GatherRecords<float>);
FF_CUDA_KERNEL(GatherRecords<double>);
FF_CUDA_KERNEL(AddViewToSpectra);
FF_CUDA_KERNEL(PickSpectra);
FF_CUDA_KERNEL(CopyGhosts<float>);
FF_CUDA_KERNEL(CopyGhosts<double>);
FF_CUDA_KERNEL(SumEnergy<float>);
FF_CUDA_KERNEL(SumEnergy<double>);
FF_CUDA_KERNEL(SumParts);
FF_CUDA_KERNEL(FindStrongest<float>);
FF_CUDA_KERNEL(FindStrongest<double>);
