// What a user of the library might write, which user_code.cu compiles for the GPU.
#pragma once

#include "fieldfare/base/span.hpp"

namespace fieldfare::testing {

struct LatticePoint {
  int x, y, z;

  friend bool operator==(const LatticePoint&, const LatticePoint&) = default;
};

/// Many different points tie.
struct NearerTo {
  LatticePoint centre;

  FF_HD int distance(const LatticePoint& p) const {
    return (p.x - centre.x) * (p.x - centre.x) + (p.y - centre.y) * (p.y - centre.y) +
           (p.z - centre.z) * (p.z - centre.z);
  }
  FF_HD bool operator()(const LatticePoint& a, const LatticePoint& b) const { return distance(a) < distance(b); }
};

/// A permutation, if the size is no multiple of this prime.
struct ShuffleIndices {
  Span<std::uint32_t> keys;

  FF_HD void operator()(Index i) const { keys[i] = static_cast<std::uint32_t>(i * 1'000'000'007 % keys.size()); }
};

struct FindMisplacedIndex {
  Span<const std::uint32_t> keys;
  int* found;

  FF_HD void operator()(Index i) const {
    if (keys[i] != i) *found = 1;
  }
};

}  // namespace fieldfare::testing
