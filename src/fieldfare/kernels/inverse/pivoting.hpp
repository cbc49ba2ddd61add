// The arithmetic of pivots and reports, for every route to an inverse.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>

#include "fieldfare/kernels/inverse/inverse.hpp"

namespace fieldfare::kernels::inversion {

template <class T>
FF_HD T from_real(RealOf<T> value) {
  if constexpr (is_complex<T>) {
    return {value, 0};
  } else {
    return value;
  }
}

template <class T>
FF_HD T not_a_number() {
  constexpr auto nan = std::numeric_limits<RealOf<T>>::quiet_NaN();
  if constexpr (is_complex<T>) {
    return {nan, nan};
  } else {
    return nan;
  }
}

template <class T>
FF_HD RealOf<T> magnitude(T value) {
  if constexpr (is_complex<T>) {
    return std::abs(value.re) + std::abs(value.im);
  } else {
    return std::abs(value);
  }
}

template <class T>
FF_HD T reciprocal(T value) {
  if constexpr (is_complex<T>) {
    const RealOf<T> scale = 1 / magnitude(value);  // Or the squares could overflow.
    const RealOf<T> re = value.re * scale, im = value.im * scale, factor = scale / (re * re + im * im);
    return {re * factor, -im * factor};
  } else {
    return 1 / value;
  }
}

/// False for the reciprocal of a pivot that is zero or not finite.
template <class T>
FF_HD bool is_usable(T reciprocal) {
  const RealOf<T> size = magnitude(reciprocal);
  return size > 0 && size <= std::numeric_limits<RealOf<T>>::max();
}

/// Rows compete for a pivot by the largest of these integers: a bit that says that the row is free, the leading bits
/// of the entry's size, and in the last `kIdBits` bits an identity, of which the lowest wins a tie.
template <int kIdBits>
struct Bid {
  static constexpr unsigned id_mask = (1U << kIdBits) - 1;

  template <class T>
  FF_HD static unsigned of(T entry, bool is_free, int id) {
    const RealOf<T> size = real_size(entry);
    unsigned words[sizeof size / 4];
    memcpy(words, &size, sizeof size);
    return is_free ? with_id(words[sizeof size / 4 - 1] | 1U << 31, id) : id_mask - id;
  }
  FF_HD static unsigned with_id(unsigned bid, int id) { return (bid | id_mask) ^ id; }
  FF_HD static int id(unsigned bid) { return static_cast<int>(~bid & id_mask); }

 private:
  /// Its sign does not matter.
  template <class T>
  FF_HD static RealOf<T> real_size(T entry) {
    if constexpr (is_complex<T>) {
      return magnitude(entry);
    } else {
      return entry;
    }
  }
};

FF_HD unsigned higher_bid(unsigned a, unsigned b) { return a > b ? a : b; }

/// The larger of two norms, or NaN if either is.
template <class Real>
FF_HD Real larger_norm(Real a, Real b) {
  return a > b || std::isnan(a) ? a : b;
}

FF_HD InverseReport singular_report(int pivot) { return {std::numeric_limits<float>::infinity(), pivot}; }

template <class Real>
FF_HD InverseReport regular_report(Real norm, Real inverse_norm) {
  const Real condition = norm * inverse_norm;
  const bool fits = condition <= std::numeric_limits<float>::max();
  return {fits ? static_cast<float>(condition) : std::numeric_limits<float>::infinity(), -1};
}

/// The user's matrix, in either layout.
template <class T>
struct Square {
  using Value = std::remove_const_t<T>;
  T* values;
  int order;
  Index row_step, column_step;

  // On the host, a std::complex may be less aligned than a KernelComplex.
  FF_HD Value get(Index row, Index column) const {
#ifdef __CUDA_ARCH__
    return values[row * row_step + column * column_step];
#else
    Value value;
    memcpy(&value, static_cast<const void*>(values + row * row_step + column * column_step), sizeof value);
    return value;
#endif
  }
  FF_HD void set(Index row, Index column, Value value) const {
#ifdef __CUDA_ARCH__
    values[row * row_step + column * column_step] = value;
#else
    memcpy(static_cast<void*>(values + row * row_step + column * column_step), &value, sizeof value);
#endif
  }
};

}  // namespace fieldfare::kernels::inversion

/// Calls the macro for each scalar type as kernels hold it.
#define FF_FOR_EACH_KERNEL_SCALAR(macro)           \
  macro(float);                                    \
  macro(double);                                   \
  macro(fieldfare::kernels::KernelComplex<float>); \
  macro(fieldfare::kernels::KernelComplex<double>)
