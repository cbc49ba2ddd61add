// Sorting and selection by comparisons, on the stream's device. See docs/sort.md.
//
// Keys that tie under a comparator are put in the order of their bits, and identical keys in that of their values'
// bits, taken as unsigned integers. So the result is the same on every device and by every method.
//
// `less` is Ascending or Descending for numbers of 32 or 64 bits. It may also be any strict weak order of the keys,
// which must not throw; a GPU then needs the line FF_CUDA_SORT of sort.cuh in one of the caller's .cu files.
#pragma once

#include "fieldfare/kernels/sort/front.hpp"

namespace fieldfare::kernels {

/// In both directions NaNs come last, and -0 is less than +0.
struct Ascending {};
struct Descending {};

/// Marks a comparator, such as a lambda, that has not been compiled for a GPU.
template <class Less>
struct OnCpu {
  Less less;

  template <class Key>
  bool operator()(const Key& a, const Key& b) const {
    return less(a, b);
  }
};

/// A CPU has only the first.
enum class SortMethod {
  many_pivots,
  two_phase,  ///< GPU-Quicksort as published. It is slower, and waits for the stream.
};

/// Sorts the keys, and moves each value with its key.
template <class Key, class Value, class Less = Ascending>
void sort_pairs(Stream& stream, Span<Key> keys, Span<Value> values, Less less = {},
                SortMethod method = SortMethod::many_pivots) {
  const auto items = sorting::arrays_of<Key, Value>(keys, values);
  if (keys.size() < 2) return;
  sorting::with_sorts<Key, Value>(stream, less, [&](auto sorts, const auto& order) {
    if constexpr (requires { sorts.sort_in_two_phases(stream, order, items, 0); }) {
      if (method == SortMethod::two_phase) return sorts.sort_in_two_phases(stream, order, items, keys.size());
    }
    sorts.sort(stream, order, items, keys.size());
  });
}

template <class Key, class Less = Ascending>
void sort(Stream& stream, Span<Key> keys, Less less = {}, SortMethod method = SortMethod::many_pivots) {
  sort_pairs(stream, keys, Span<sorting::NoValue>{}, less, method);
}

/// Sorts each segment, from `offsets[i]` up to `offsets[i + 1]`, on its own. It first waits for the stream, to check
/// the offsets: if they decrease or leave the keys, it throws and changes nothing.
template <class Key, class Value, class Less = Ascending>
void sort_segments_of_pairs(Stream& stream, Span<Key> keys, Span<Value> values, Span<const Index> offsets,
                            Less less = {}) {
  const auto items = sorting::arrays_of<Key, Value>(keys, values);
  if (offsets.size() < 2) return;
  sorting::with_sorts<Key, Value>(stream, less, [&](auto sorts, const auto& order) {
    sorts.sort_segments(stream, order, items, keys.size(), offsets);
  });
}

template <class Key, class Less = Ascending>
void sort_segments(Stream& stream, Span<Key> keys, Span<const Index> offsets, Less less = {}) {
  sort_segments_of_pairs(stream, keys, Span<sorting::NoValue>{}, offsets, less);
}

/// Fills the selected keys and values with the pairs that sorting would put at `first`, `first + 1` and so on. The
/// input is left as it is.
template <class Key, class Value, class Less = Ascending>
void select_pairs(Stream& stream, std::type_identity_t<Span<const Key>> keys,
                  std::type_identity_t<Span<const Value>> values, Index first, Span<Key> selected_keys,
                  Span<Value> selected_values, Less less = {}) {
  const auto items = sorting::arrays_of<Key, Value>(keys, values);
  const auto selected = sorting::arrays_of<Key, Value>(selected_keys, selected_values);
  const sorting::Interval ranks = sorting::ranks_within(keys.size(), first, selected_keys.size());
  if (ranks.size() == 0) return;
  sorting::with_sorts<Key, Value>(stream, less, [&](auto sorts, const auto& order) {
    sorts.select(stream, order, items, keys.size(), ranks, selected);
  });
}

template <class Key, class Less = Ascending>
void select(Stream& stream, std::type_identity_t<Span<const Key>> keys, Index first, Span<Key> selected,
            Less less = {}) {
  select_pairs(stream, keys, {}, first, selected, Span<sorting::NoValue>{}, less);
}

}  // namespace fieldfare::kernels
