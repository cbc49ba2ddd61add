// From the caller's types to the orders and arrays that the sorts are compiled for, and from a stream to its sorts.
#pragma once

#include <stdexcept>
#include <string>

#include "fieldfare/kernels/sort/cpu/cpu_sorts.hpp"
#include "fieldfare/kernels/sort/gpu/gpu_sorts.hpp"

namespace fieldfare::kernels {

struct Ascending;
struct Descending;
template <class Less>
struct OnCpu;

}  // namespace fieldfare::kernels

namespace fieldfare::kernels::sorting {

template <class Less>
inline constexpr bool is_direction = std::is_same_v<Less, Ascending> || std::is_same_v<Less, Descending>;

template <class Less>
inline constexpr bool runs_on_gpu = built_with_cuda;
template <class Less>
inline constexpr bool runs_on_gpu<OnCpu<Less>> = false;

template <class Key, class Value, class Less>
using OrderOf = std::conditional_t<is_direction<Less>, NumberOrder<WordOf<sizeof(Key)>, Stored<Value>>,
                                   ComparatorOrder<Key, Stored<Value>, Less>>;

/// Calls the macro with the key and value of each sort that the library has compiled.
#define FF_FOR_EACH_NUMBER_SORT(macro)                        \
  macro(std::uint32_t, fieldfare::kernels::sorting::NoValue); \
  macro(std::uint32_t, std::uint32_t);                        \
  macro(std::uint32_t, std::uint64_t);                        \
  macro(std::uint64_t, fieldfare::kernels::sorting::NoValue); \
  macro(std::uint64_t, std::uint32_t);                        \
  macro(std::uint64_t, std::uint64_t)

#define FF_DECLARE_CPU_SORTS(Key, Value) extern template struct CpuSorts<OrderOf<Key, Value, Ascending>>
FF_FOR_EACH_NUMBER_SORT(FF_DECLARE_CPU_SORTS);
#undef FF_DECLARE_CPU_SORTS

template <class Key, class Value, class Less>
OrderOf<Key, Value, Less> order_of(const Less& less) {
  static_assert(std::is_trivially_copyable_v<Key> && std::is_trivially_copyable_v<Value>);
  if constexpr (is_direction<Less>) {
    static_assert(std::is_arithmetic_v<Key> && (sizeof(Key) == 4 || sizeof(Key) == 8),
                  "Keys that are not numbers of 32 or 64 bits need a comparator.");
    return {NumberCode<WordOf<sizeof(Key)>>::template of<Key>(std::is_same_v<Less, Descending>)};
  } else {
    return {less};
  }
}

/// The sorts write only to arrays that their callers gave them as writable.
template <class Key, class Value>
Arrays<Stored<Key>, Stored<Value>> arrays_of(Span<const Key> keys, Span<const Value> values) {
  if (bytes_of<Value> > 0 && values.size() != keys.size()) {
    throw std::invalid_argument("There are " + std::to_string(keys.size()) + " keys but " +
                                std::to_string(values.size()) + " values.");
  }
  return {reinterpret_cast<Stored<Key>*>(const_cast<Key*>(keys.data())),
          reinterpret_cast<Stored<Value>*>(const_cast<Value*>(values.data()))};
}

inline Interval ranks_within(Index size, Index first, Index count) {
  if (first >= 0 && count <= size && first <= size - count) return {first, first + count};
  throw std::invalid_argument("There are not " + std::to_string(count) + " ranks from rank " + std::to_string(first) +
                              " among " + std::to_string(size) + " keys.");
}

/// Calls `work(sorts, order)` with the sorts of the stream's device.
template <class Key, class Value, class Less, class Work>
void with_sorts(const Stream& stream, const Less& less, const Work& work) {
  const auto order = order_of<Key, Value>(less);
  if (!stream.device().is_gpu()) return work(CpuSorts<OrderOf<Key, Value, Less>>{}, order);
  if constexpr (runs_on_gpu<Less>) {
    work(GpuSorts<OrderOf<Key, Value, Less>>{}, order);
  } else {
    throw std::invalid_argument("The comparator is for a CPU only, but the stream is on a GPU.");
  }
}

}  // namespace fieldfare::kernels::sorting
