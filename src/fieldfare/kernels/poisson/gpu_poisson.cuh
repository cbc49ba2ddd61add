// All that the Poisson solver compiles for a GPU.
#pragma once

#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/fft/long_lines.hpp"
#include "fieldfare/kernels/fft/tile_kernel.hpp"
#include "fieldfare/kernels/poisson/elimination.hpp"
#include "fieldfare/kernels/poisson/means.hpp"
#include "fieldfare/kernels/poisson/mode_passes.hpp"

using namespace fieldfare::kernels::fft;
using namespace fieldfare::kernels::poisson;

#define FF_GPU_POISSON(Real)                                           \
  FF_CUDA_BLOCK_KERNEL(TileKernelOf<RowPass<Real, Course::forward>>);  \
  FF_CUDA_BLOCK_KERNEL(TileKernelOf<RowPass<Real, Course::backward>>); \
  FF_CUDA_BLOCK_KERNEL(TileKernel<DivisionPass<Real>>);                \
  FF_CUDA_KERNEL(LongPhase<RowPass<Real, Course::forward>>);           \
  FF_CUDA_KERNEL(LongPhase<RowPass<Real, Course::backward>>);          \
  FF_CUDA_KERNEL(LongPhase<ColumnPass<Real, Course::forward>>);        \
  FF_CUDA_KERNEL(LongPhase<ColumnPass<Real, Course::backward>>);       \
  FF_CUDA_KERNEL(LongPhase<DivisionPass<Real>>);                       \
  FF_CUDA_KERNEL(Elimination<Real>);                                   \
  FF_CUDA_KERNEL(WeightedSums<Real>);                                  \
  FF_CUDA_KERNEL(SubtractMean<Real>)
