// All that the Fourier transforms compile for a GPU.
#pragma once

#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/fft/fourier_passes.hpp"
#include "fieldfare/kernels/fft/long_lines.hpp"
#include "fieldfare/kernels/fft/tile_kernel.hpp"

using namespace fieldfare::kernels::fft;

#define FF_GPU_FOURIER(Real)                                             \
  FF_CUDA_BLOCK_KERNEL(TileKernel<ComplexPass<Real, Course::forward>>);  \
  FF_CUDA_BLOCK_KERNEL(TileKernel<ComplexPass<Real, Course::backward>>); \
  FF_CUDA_BLOCK_KERNEL(TileKernelOf<RealPass<Real, Course::forward>>);   \
  FF_CUDA_BLOCK_KERNEL(TileKernelOf<RealPass<Real, Course::backward>>);  \
  FF_CUDA_KERNEL(LongStep<Real>);                                        \
  FF_CUDA_KERNEL(LongPhase<ComplexPass<Real, Course::forward>>);         \
  FF_CUDA_KERNEL(LongPhase<ComplexPass<Real, Course::backward>>);        \
  FF_CUDA_KERNEL(LongPhase<RealPass<Real, Course::forward>>);            \
  FF_CUDA_KERNEL(LongPhase<RealPass<Real, Course::backward>>)
