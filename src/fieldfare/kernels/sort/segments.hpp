// The offsets of segments are checked before anything is sorted.
#pragma once

#include <limits>
#include <stdexcept>
#include <string>

#include "fieldfare/base/span.hpp"

namespace fieldfare::kernels::sorting {

/// Longer than any other, so that it survives the search for the longest segment.
inline constexpr Index invalid_length = std::numeric_limits<Index>::max();

/// The longest of the segments `first`, `first + stride` and so on, among `size` items.
FF_HD Index longest_segment(Span<const Index> offsets, Index size, Index first = 0, Index stride = 1) {
  Index longest = 0;
  for (Index i = first; i + 1 < offsets.size(); i += stride) {
    const Index begin = offsets[i], end = offsets[i + 1];
    const Index length = begin < 0 || end < begin || end > size ? invalid_length : end - begin;
    longest = length > longest ? length : longest;
  }
  return longest;
}

inline void require_valid_segments(Index longest, Index size) {
  if (longest != invalid_length) return;
  throw std::invalid_argument("The offsets of segments must not decrease, and must lie from 0 to the " +
                              std::to_string(size) + " keys.");
}

}  // namespace fieldfare::kernels::sorting
