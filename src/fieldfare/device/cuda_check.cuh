#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace fieldfare::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later launch would report it again.
  throw std::runtime_error(std::string("The GPU failed to ") + action + ": " + cudaGetErrorString(status) +
                           ". Try --device cpu.");
}

}  // namespace fieldfare::cuda
