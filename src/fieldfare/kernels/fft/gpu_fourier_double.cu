#include "fieldfare/kernels/fft/gpu_fourier.cuh"

FF_GPU_FOURIER(double);
