// Makes and compares the keys of the sorting cases, on the device.
#pragma once

#include "fieldfare/base/span.hpp"

namespace fieldfare::bench {

/// Those of Cederman and Tsigas.
enum class Distribution { uniform, sorted, constant, bucket, gaussian, staggered };

/// The generator SplitMix64.
FF_HD std::uint64_t random_bits(std::uint64_t i) {
  std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// Any values are the keys' indices.
template <class Key>
struct MakeKeys {
  Span<Key> keys, values;
  Distribution distribution;

  FF_HD void operator()(Index i) const {
    keys[i] = key(i);
    if (values.size() > 0) values[i] = static_cast<Key>(i);
  }

  FF_HD Key key(Index i) const {
    constexpr Index parts = 128;
    const auto random = [i](int draw) { return static_cast<Key>(random_bits(4 * i + draw)); };
    const auto in_part = [&](Index part, Index count) {
      const Key width = ~Key{0} / static_cast<Key>(count);
      return static_cast<Key>(part) * width + random(0) % width;
    };
    const Index block = i * parts / keys.size();
    switch (distribution) {
      case Distribution::uniform:
        return random(0);
      case Distribution::sorted:
        return in_part(i, keys.size());
      case Distribution::constant:
        return static_cast<Key>(random_bits(0));
      case Distribution::bucket:
        return in_part(i * parts * parts / keys.size() % parts, parts);
      case Distribution::gaussian:
        return random(0) / 4 + random(1) / 4 + random(2) / 4 + random(3) / 4;
      default:
        return in_part(block < parts / 2 ? 2 * block + 1 : 2 * block - parts, parts);
    }
  }
};

template <class Key>
struct FindDifference {
  Span<const Key> a, b;
  int* found;

  FF_HD void operator()(Index i) const {
    if (a[i] != b[i]) *found = 1;
  }
};

}  // namespace fieldfare::bench
