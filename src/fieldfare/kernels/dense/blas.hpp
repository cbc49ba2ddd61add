// What every call of OpenBLAS and LAPACK needs. Only .cpp files include this.
#pragma once

#include <cblas.h>
#include <omp.h>

#include <format>
#include <stdexcept>
#include <utility>

#include "fieldfare/device/device.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels {

/// CBLAS takes real factors by value and complex ones by address.
template <class T>
auto blas_factor(const T& factor) {
  if constexpr (is_complex<T>) {
    return &factor;
  } else {
    return factor;
  }
}

inline blasint blas_size(Index size) {
  if (std::in_range<blasint>(size)) return static_cast<blasint>(size);
  throw std::invalid_argument(
      std::format("A dimension of {} is more than the CPU's BLAS takes. Split the matrix.", size));
}

/// While it lives, OpenBLAS gives this thread's calls the device's threads.
class BlasThreads {
 public:
  explicit BlasThreads(const Device& device) { omp_set_num_threads(device.threads()); }
  ~BlasThreads() { omp_set_num_threads(before_); }
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

}  // namespace fieldfare::kernels
