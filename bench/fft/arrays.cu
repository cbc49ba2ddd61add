#include "fft/arrays.hpp"
#include "fieldfare/device/launch.cuh"

using namespace fieldfare::bench::spectral;

FF_CUDA_KERNEL(FillWithNoise<float>);
FF_CUDA_KERNEL(FillWithNoise<double>);
FF_CUDA_KERNEL(SumSquares<Difference<float>>);
FF_CUDA_KERNEL(SumSquares<Difference<double>>);
