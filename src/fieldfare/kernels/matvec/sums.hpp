// What the kernels of all products share: where sums come from and go to.
#pragma once

#include <bit>

#include "fieldfare/base/types.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::kernels::products {

template <class T>
FF_HD T conjugate_if(bool wanted, T value) {
  if constexpr (is_complex<T>) value.im = wanted ? -value.im : value.im;
  return value;
}

/// One product's vectors. The matrix is never conjugated itself: conj(A) x = conj(A conj(x)).
template <class T>
struct Vectors {
  const T* x = nullptr;
  T* y = nullptr;
  T alpha{1};
  T beta{};
  bool conjugates = false;

  FF_HD T factor(Index i) const { return conjugate_if(conjugates, x[i]); }
  FF_HD void deliver(Index i, T sum) const {
    const T scaled = alpha * conjugate_if(conjugates, sum);
    y[i] = beta == T{} ? scaled : multiply_add(beta, y[i], scaled);
  }
};

template <class T>
Vectors<InKernel<T>> kernel_vectors(const T* x, T* y, T alpha, T beta, bool conjugates) {
  using K = InKernel<T>;
  return {reinterpret_cast<const K*>(x), reinterpret_cast<K*>(y), std::bit_cast<K>(alpha), std::bit_cast<K>(beta),
          conjugates};
}

}  // namespace fieldfare::kernels::products
