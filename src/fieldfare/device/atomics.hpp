// Indivisible updates of 32-bit and 64-bit integers, for kernels on either processor. Each gives the value before.
// They order no other access. There are none for floating point, whose sums would depend on the order of arrival.
#pragma once

#include <concepts>
#include <type_traits>

#include "fieldfare/base/portable.hpp"

namespace fieldfare {

template <class T>
concept AtomicInteger = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

#ifdef __CUDA_ARCH__
/// CUDA declares its atomics for these types only.
template <class T>
using UnsignedWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
template <class T>
using OrderedWord = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<UnsignedWord<T>>, UnsignedWord<T>>;
#endif

/// Reads what other threads may be updating. The value may be an old one.
template <AtomicInteger T>
FF_HD T atomic_load(const T& target) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(&target);
#else
  return __atomic_load_n(&target, __ATOMIC_RELAXED);
#endif
}

/// Writes what other threads may be reading or writing.
template <AtomicInteger T>
FF_HD void atomic_store(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(&target) = value;
#else
  __atomic_store_n(&target, value, __ATOMIC_RELAXED);
#endif
}

template <AtomicInteger T>
FF_HD T atomic_add(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<UnsignedWord<T>*>(&target), static_cast<UnsignedWord<T>>(value));
#else
  return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `desired` only if the target is `expected`.
template <AtomicInteger T>
FF_HD T atomic_compare_swap(T& target, std::type_identity_t<T> expected, std::type_identity_t<T> desired) {
#ifdef __CUDA_ARCH__
  using Word = UnsignedWord<T>;
  return atomicCAS(reinterpret_cast<Word*>(&target), static_cast<Word>(expected), static_cast<Word>(desired));
#else
  __atomic_compare_exchange_n(&target, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

template <AtomicInteger T>
FF_HD T atomic_min(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicMin(reinterpret_cast<OrderedWord<T>*>(&target), static_cast<OrderedWord<T>>(value));
#else
  T seen = atomic_load(target);
  while (value < seen && !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return seen;
#endif
}

template <AtomicInteger T>
FF_HD T atomic_max(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicMax(reinterpret_cast<OrderedWord<T>*>(&target), static_cast<OrderedWord<T>>(value));
#else
  T seen = atomic_load(target);
  while (value > seen && !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return seen;
#endif
}

}  // namespace fieldfare
