#pragma once

#include "fieldfare/base/portable.hpp"

namespace fieldfare {

/// The widest access of a GPU thread.
inline constexpr int pack_bytes = 16;

/// That many bytes of numbers, with arithmetic lane by lane.
template <class Real>
struct alignas(pack_bytes) Pack {
  static constexpr int width = pack_bytes / sizeof(Real);
  Real lanes[width];

  FF_HD Real& operator[](int i) { return lanes[i]; }
  FF_HD Real operator[](int i) const { return lanes[i]; }

#define FF_LANEWISE(op)                                                     \
  FF_HD friend Pack operator op(Pack a, Pack b) {                           \
    FF_UNROLL for (int i = 0; i < width; ++i) a.lanes[i] op## = b.lanes[i]; \
    return a;                                                               \
  }
  FF_LANEWISE(+)
  FF_LANEWISE(-)
  FF_LANEWISE(*)
#undef FF_LANEWISE

  FF_HD friend Pack operator*(Real factor, Pack a) {
    FF_UNROLL for (int i = 0; i < width; ++i) a.lanes[i] *= factor;
    return a;
  }

  /// The lanes one place on (`kToward` = 1) or back (-1), with `beyond` standing in for the one outside.
  template <int kToward>
  FF_HD Pack shifted(Real beyond) const {
    Pack result;
    FF_UNROLL for (int i = 0; i < width; ++i) {
      const int from = i + kToward;
      result.lanes[i] = from < 0 || from >= width ? beyond : lanes[from & (width - 1)];
    }
    return result;
  }
};

/// For a lane that is known only at run time. On a GPU an index would move the vector out of its registers.
template <class V, class Real>
FF_HD void add_to_lane(V& vector, int lane, Real value) {
#ifdef __CUDA_ARCH__
  FF_UNROLL for (int i = 0; i < V::width; ++i) vector[i] += i == lane ? value : Real{0};
#else
  vector[lane] += value;
#endif
}

/// The vector of type V that starts at an address aligned for it.
template <class V, class Real>
FF_HD V load(const Real* from) {
  return *reinterpret_cast<const V*>(from);
}

template <class V, class Real>
FF_HD void store(Real* to, const V& value) {
  *reinterpret_cast<V*>(to) = value;
}

/// To device memory in one access, which the GPU's compiler may otherwise split into lanes.
template <class Real>
FF_HD void store_whole(Pack<Real>* to, Pack<Real> value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Real) == 4) {
    __stwb(reinterpret_cast<float4*>(to), {value[0], value[1], value[2], value[3]});
  } else {
    __stwb(reinterpret_cast<double2*>(to), {value[0], value[1]});
  }
#else
  *to = value;
#endif
}

/// Like `load`, from device memory that the running kernel never writes: the GPU may move it past any store.
template <class V, class Real>
FF_HD V load_constant(const Real* from) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(V) == sizeof(Real)) {
    return __ldg(from);
  } else if constexpr (sizeof(Real) == 4) {
    const float4 v = __ldg(reinterpret_cast<const float4*>(from));
    return {v.x, v.y, v.z, v.w};
  } else {
    const double2 v = __ldg(reinterpret_cast<const double2*>(from));
    return {v.x, v.y};
  }
#else
  return load<V>(from);
#endif
}

}  // namespace fieldfare
