// The numbers that dense kernels take: float, double, and std::complex of either.
#pragma once

#include <complex>
#include <tuple>
#include <type_traits>

#include "fieldfare/base/portable.hpp"

namespace fieldfare::kernels {

/// A complex number as a GPU kernel holds it: laid out like std::complex, but moved in one access, and multiplied
/// without the standard's care for infinities.
template <class Real>
struct alignas(2 * sizeof(Real)) KernelComplex {
  Real re, im;

  FF_HD friend KernelComplex operator+(KernelComplex a, KernelComplex b) { return {a.re + b.re, a.im + b.im}; }
  FF_HD friend KernelComplex operator-(KernelComplex a, KernelComplex b) { return {a.re - b.re, a.im - b.im}; }
  FF_HD friend KernelComplex operator-(KernelComplex a) { return {-a.re, -a.im}; }
  FF_HD friend KernelComplex operator*(KernelComplex a, KernelComplex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend bool operator==(const KernelComplex&, const KernelComplex&) = default;
};

template <class T>
struct ScalarTraits {
  using Real = T;
  using InKernel = T;
};
template <class R>
struct ScalarTraits<std::complex<R>> {
  using Real = R;
  using InKernel = KernelComplex<R>;
};
template <class R>
struct ScalarTraits<KernelComplex<R>> : ScalarTraits<std::complex<R>> {};

template <class T>
using RealOf = typename ScalarTraits<std::remove_const_t<T>>::Real;
template <class T>
using InKernel = typename ScalarTraits<std::remove_const_t<T>>::InKernel;
template <class T>
inline constexpr bool is_complex = !std::is_same_v<std::remove_const_t<T>, RealOf<T>>;

template <class T>
concept Scalar = std::is_same_v<RealOf<T>, float> || std::is_same_v<RealOf<T>, double>;

/// Of a routine's single, double, complex and double complex forms, the one for T.
template <class T>
constexpr auto form_for(auto s, auto d, auto c, auto z) {
  return std::get<(is_complex<T> ? 2 : 0) + (sizeof(RealOf<T>) == 8 ? 1 : 0)>(std::tuple{s, d, c, z});
}

/// a b + c
template <class T>
FF_HD T multiply_add(T a, T b, T c) {
  if constexpr (is_complex<T>) {
    return {c.re + a.re * b.re - a.im * b.im, c.im + a.re * b.im + a.im * b.re};
  } else {
    return a * b + c;
  }
}

}  // namespace fieldfare::kernels

/// Calls the macro for each scalar type, to instantiate a template.
#define FF_FOR_EACH_SCALAR(macro) \
  macro(float);                   \
  macro(double);                  \
  macro(std::complex<float>);     \
  macro(std::complex<double>)
