#pragma once

#include "fieldfare/base/portable.hpp"

namespace fieldfare {

/// 1 / x, to within an ulp or two, of numbers or vectors. On a GPU x must be normal, which spares it a branch.
template <class V>
FF_HD V reciprocal(const V& x) {
#ifdef __CUDA_ARCH__
  V guess;
  if constexpr (sizeof(V) == sizeof(float)) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return guess;
  } else {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const V error = fma(-x, guess, 1.0);  // About 2^-20, so its cube is lost in rounding.
    return fma(guess, fma(error, error, error), guess);
  }
#else
  return 1 / x;
#endif
}

template <class V>
FF_HD V reciprocal_or_zero(const V& x) {
  return x == 0 ? V{} : reciprocal(x);
}

}  // namespace fieldfare
