// The sorts of NVIDIA's CUB, with 32-bit sizes, at which they are fastest.
#pragma once

#include "fieldfare/base/span.hpp"
#include "fieldfare/device/stream.hpp"

namespace fieldfare::bench {

/// Each sorts with the workspace given and returns the bytes that it needs. Given none, it does nothing else.
/// Values are as wide as keys, and may be empty.
template <class Key>
struct CubSorts {
  static Index merge(Stream& stream, Span<char> workspace, Span<Key> keys, Span<Key> values);
  static Index radix(Stream& stream, Span<char> workspace, Span<const Key> keys, Span<const Key> values,
                     Span<Key> sorted_keys, Span<Key> sorted_values);
  static Index segmented(Stream& stream, Span<char> workspace, Span<const Key> keys, Span<const int> offsets,
                         Span<Key> sorted_keys);
};

}  // namespace fieldfare::bench
