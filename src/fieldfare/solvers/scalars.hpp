// Arithmetic that reads the same for real and complex numbers, as kernels hold them.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "fieldfare/base/span.hpp"
#include "fieldfare/kernels/dense/scalar.hpp"

namespace fieldfare::solvers::scalars {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

using Pair = kernels::KernelComplex<double>;

FF_HD double real(double a) { return a; }
FF_HD double real(Pair a) { return a.re; }
FF_HD double conjugate(double a) { return a; }
FF_HD Pair conjugate(Pair a) { return {a.re, -a.im}; }
FF_HD double scaled(double factor, double a) { return factor * a; }
FF_HD Pair scaled(double factor, Pair a) { return {factor * a.re, factor * a.im}; }
FF_HD double square(double a) { return a * a; }
FF_HD double square(Pair a) { return a.re * a.re + a.im * a.im; }
FF_HD double modulus(double a) { return std::abs(a); }
FF_HD double modulus(Pair a) { return std::hypot(a.re, a.im); }
FF_HD double quotient(double a, double b) { return a / b; }
FF_HD Pair quotient(Pair a, Pair b) {
  const double inverse = 1 / modulus(b);
  return scaled(inverse, a * scaled(inverse, conjugate(b)));
}

template <class S>
FF_HD S from_real(double a) {
  S number{};
  if constexpr (kernels::is_complex<S>) {
    number.re = a;
  } else {
    number = a;
  }
  return number;
}

/// Between -1 and 1, as if at random, but the same for the same key.
FF_HD double noise(Index key) {
  std::uint64_t bits = (static_cast<std::uint64_t>(key) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return static_cast<std::int32_t>(bits >> 32) * 0x1p-31;
}

template <class T>
auto in_kernel(T* values) {
  using S = kernels::InKernel<T>;
  return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const S, S>*>(values);
}

}  // namespace fieldfare::solvers::scalars
