#pragma once

#include <memory>

#include "fieldfare/kernels/matvec/matvec.hpp"

namespace fieldfare::bench {

/// y = op(A) x by the device's BLAS, for matrices in column-major order.
template <class T>
class PeerProducts {
 public:
  virtual ~PeerProducts() = default;
  virtual void dense(const kernels::StridedMatrices<T>& a, bool transposed, const T* x, T* y) const = 0;
  virtual void banded(const kernels::BandedMatrix<T>& a, bool transposed, const T* x, T* y) const = 0;
  /// Hermitian if complex, from the lower triangle.
  virtual void symmetric(const kernels::MatrixView<const T>& a, const T* x, T* y) const = 0;
};

template <class T>
std::unique_ptr<PeerProducts<T>> make_cublas_products(Stream& stream);
template <class T>
std::unique_ptr<PeerProducts<T>> make_openblas_products(const Device& device);

}  // namespace fieldfare::bench
