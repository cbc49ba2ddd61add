// Loads and stores that tell a GPU's L2 cache what is worth keeping. Elsewhere they are plain ones.
#pragma once

#include <cstdint>

#include "fieldfare/base/portable.hpp"

namespace fieldfare {

enum class Retention { normal, evict_first };

/// Reaches device memory past L1, so it also sees what other blocks of the same launch wrote. A pair is aligned to its
/// whole size.
class HintedAccess {
 public:
#if __CUDA_ARCH__ >= 800
  FF_DEVICE explicit HintedAccess(Retention retention) {
    if (retention == Retention::evict_first)
      asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy_));
    else
      asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(policy_));
  }

#define FF_HINTED(Real, type, reg)                                                                                    \
  FF_DEVICE Real load(const Real* from) const {                                                                       \
    Real value;                                                                                                       \
    asm volatile("ld.global.cg.L2::cache_hint." type " %0, [%1], %2;" : "=" reg(value) : "l"(from), "l"(policy_));    \
    return value;                                                                                                     \
  }                                                                                                                   \
  FF_DEVICE void load_pair(const Real* from, Real& a, Real& b) const {                                                \
    asm volatile("ld.global.cg.L2::cache_hint.v2." type " {%0, %1}, [%2], %3;"                                        \
                 : "=" reg(a), "=" reg(b)                                                                             \
                 : "l"(from), "l"(policy_));                                                                          \
  }                                                                                                                   \
  FF_DEVICE void store(Real* to, Real value) const {                                                                  \
    asm volatile("st.global.L2::cache_hint." type " [%0], %1, %2;" ::"l"(to), reg(value), "l"(policy_));              \
  }                                                                                                                   \
  FF_DEVICE void store_pair(Real* to, Real a, Real b) const {                                                         \
    asm volatile("st.global.L2::cache_hint.v2." type " [%0], {%1, %2}, %3;" ::"l"(to), reg(a), reg(b), "l"(policy_)); \
  }
  FF_HINTED(float, "f32", "f")
  FF_HINTED(double, "f64", "d")
#undef FF_HINTED

 private:
  std::uint64_t policy_;
#else
  FF_HD explicit HintedAccess(Retention /*retention*/) {}

  template <class Real>
  FF_HD Real load(const Real* from) const {
#ifdef __CUDA_ARCH__
    return __ldcg(from);
#else
    return *from;
#endif
  }
  template <class Real>
  FF_HD void load_pair(const Real* from, Real& a, Real& b) const {
    a = load(from), b = load(from + 1);
  }
  template <class Real>
  FF_HD void store(Real* to, Real value) const {
    *to = value;
  }
  template <class Real>
  FF_HD void store_pair(Real* to, Real a, Real b) const {
    to[0] = a, to[1] = b;
  }
#endif
};

}  // namespace fieldfare
